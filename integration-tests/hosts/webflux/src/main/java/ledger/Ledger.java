package ledger;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Serves single payments, and statements that read every payment on a scheduler for blocking work.
 */
@SpringBootApplication
@RestController
public class Ledger {
  record Payment(long id, String reference, String payee, BigDecimal amount, Instant at) {}

  record Statement(int payments, BigDecimal median, List<Payment> largest) {}

  public static void main(String[] args) {
    SpringApplication.run(Ledger.class, args);
  }

  @GetMapping("/payments/{id}")
  Mono<Payment> payment(@PathVariable long id) {
    return Mono.fromCallable(() -> query(id, 1).get(0)).subscribeOn(Schedulers.boundedElastic());
  }

  /** Reads the payments page by page, then sorts them all. */
  @GetMapping("/statement")
  Mono<Statement> statement(@RequestParam int pages, @RequestParam int size) {
    return Flux.range(0, pages)
        .concatMap(
            page ->
                Mono.fromCallable(() -> query((long) page * size, size))
                    .subscribeOn(Schedulers.boundedElastic()))
        .flatMapIterable(page -> page)
        .collectList()
        .map(
            all -> {
              all.sort(Comparator.comparing(Payment::amount).reversed());
              return new Statement(
                  all.size(), all.get(all.size() / 2).amount(), List.copyOf(all.subList(0, 10)));
            });
  }

  /** Stands in for a blocking database call. */
  static List<Payment> query(long from, int count) throws InterruptedException {
    Thread.sleep(2);
    List<Payment> rows = new ArrayList<>(count);
    for (long id = from; id < from + count; id++) {
      rows.add(
          new Payment(
              id,
              "Invoice " + id + " for services rendered under the framework agreement",
              "Payee number " + id % 9973,
              BigDecimal.valueOf(id * 7919 % 1_000_003, 2),
              Instant.ofEpochSecond(1_700_000_000L + id)));
    }
    return rows;
  }
}
