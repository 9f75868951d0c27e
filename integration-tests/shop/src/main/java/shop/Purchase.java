package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;

/** One row of the only table. JPA fills in the fields. */
@Entity
public class Purchase {
  @Id public Long id;
  public String customer;
  public String email;
  public String sku;
  public String status;
  public int quantity;
  public BigDecimal price;
  public String note;
}
