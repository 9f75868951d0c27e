package dev.allocpacer.rewrite.bytecode;

/** The hook's methods that rewritten code calls. */
enum HookMethod {
  OBJECT("object", "()V"),
  UNSIZED("unsized", "()V"),
  BYTES("bytes", "(J)V"),
  ARRAY1("array1", "(I)I"),
  ARRAY2("array2", "(I)I"),
  ARRAY4("array4", "(I)I"),
  ARRAY8("array8", "(I)I"),
  ARRAY_OF_REFERENCES("arrayOfReferences", "(I)I"),
  JOB_BEGINS("jobBegins", "(Ljava/lang/Object;)V"),
  JOB_ENDS("jobEnds", "()V"),
  WORKER_BEGINS("workerBegins", "(Ljava/lang/Object;)V"),
  PIECE_BEGINS("pieceBegins", "(Ljava/lang/Object;)V"),
  PIECE_ENDS("pieceEnds", "()V"),
  SELECTED_BEGINS("selectedBegins", "(Ljava/lang/Object;)V"),
  SELECTED_ENDS("selectedEnds", "()V"),
  HANDS_OVER("handsOver", "(Ljava/lang/Object;Ljava/lang/Object;)V"),
  SUSPENDS("suspends", "(Ljava/lang/Object;)V"),
  FORKS("forks", "(Ljava/lang/Object;)V"),
  STARTS("starts", "(Ljava/lang/Object;)V"),
  HANDED_BEGINS("handedBegins", "(Ljava/lang/Object;)V"),
  HANDED_ENDS("handedEnds", "(Ljava/lang/Object;)V"),
  TAKING("taking", "(Ljava/lang/Object;)V"),
  TAKEN("taken", "(Ljava/lang/Object;)V"),
  REQUEST_BEGINS("requestBegins", "(Ljava/lang/Object;)V"),
  REQUEST_ENDS("requestEnds", "()V"),
  THREAD_BEGINS("threadBegins", "(Ljava/lang/Object;)V"),
  LOCKING("locking", "(Ljava/lang/Object;)V"),
  RESERVE_DIRECT("reserveDirect", "(J)V"),
  DIRECT_REFUSED("directRefused", "()V"),
  THREAD_EXIT("threadExit", "()V"),
  METER_REGISTRY("meterRegistry", "(Ljava/lang/Object;)V");

  static final int COUNT = values().length;

  final String method;
  final String descriptor;

  HookMethod(String method, String descriptor) {
    this.method = method;
    this.descriptor = descriptor;
  }
}
