package shop;

import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Background work that reads the whole table. */
@Component
public class RevenueJob {
  private final Purchases purchases;
  volatile Map<String, BigDecimal> revenue = Map.of();

  RevenueJob(Purchases purchases) {
    this.purchases = purchases;
  }

  @Scheduled(initialDelay = 2000, fixedDelay = 4000)
  void refresh() {
    revenue =
        purchases.findAll().stream()
            .collect(Collectors.toMap(p -> p.customer, p -> p.price, BigDecimal::add));
  }
}
