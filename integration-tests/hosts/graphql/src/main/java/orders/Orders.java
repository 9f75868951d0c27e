package orders;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.stereotype.Controller;

/** Serves one order or thousands on the same route, {@code POST /graphql}. */
@SpringBootApplication
@Controller
public class Orders {
  public record Line(String sku, String description, int quantity) {}

  public record Order(long id, String customer, String notes, List<Line> lines) {}

  public static void main(String[] args) {
    SpringApplication.run(Orders.class, args);
  }

  @QueryMapping
  Order order(@Argument long id) {
    return new Order(
        id,
        "Customer " + id % 997,
        ("Delivery note " + id + ". ").repeat(120),
        IntStream.range(0, 3)
            .mapToObj(
                i ->
                    new Line(
                        "SKU-" + (id + i), ("Product text " + (id + i) + ". ").repeat(60), i + 1))
            .toList());
  }

  @QueryMapping
  List<Order> orders(@Argument int first) {
    return LongStream.range(0, first).mapToObj(this::order).toList();
  }
}
