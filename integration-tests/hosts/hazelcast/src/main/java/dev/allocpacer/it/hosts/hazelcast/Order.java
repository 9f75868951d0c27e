package dev.allocpacer.it.hosts.hazelcast;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.IdentifiedDataSerializable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A map's value, which the member keeps serialised and rebuilds for each look at it. */
final class Order implements IdentifiedDataSerializable {
  static final int FACTORY_ID = 1;
  private static final int LINES = 30;

  private final List<String> lines = new ArrayList<>();
  private int id;

  static Order withId(int id) {
    Order order = new Order();
    order.id = id;
    for (int line = 0; line < LINES; line++) {
      order.lines.add("article-" + (id + line) + "-of-the-order");
    }
    return order;
  }

  int id() {
    return id;
  }

  void rotateLines() {
    Collections.rotate(lines, 1);
  }

  @Override
  public int getFactoryId() {
    return FACTORY_ID;
  }

  @Override
  public int getClassId() {
    return 1;
  }

  @Override
  public void writeData(ObjectDataOutput out) throws IOException {
    out.writeInt(id);
    out.writeInt(lines.size());
    for (String line : lines) {
      out.writeString(line);
    }
  }

  @Override
  public void readData(ObjectDataInput in) throws IOException {
    id = in.readInt();
    for (int left = in.readInt(); left > 0; left--) {
      lines.add(in.readString());
    }
  }
}
