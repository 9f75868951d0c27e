package shop;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

/** Spring Data implements this. */
public interface Purchases extends JpaRepository<Purchase, Long> {
  List<Purchase> findByIdBetween(long from, long to);
}
