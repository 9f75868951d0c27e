package shop;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Light and heavy requests, two of which share a route. */
@RestController
@RequestMapping("/api")
public class OrderController {
  public record Search(long from, long to) {}

  private final Purchases purchases;

  OrderController(Purchases purchases) {
    this.purchases = purchases;
  }

  /** Always light. */
  @GetMapping("/orders/{id}")
  Purchase one(@PathVariable long id) {
    return purchases.findById(id).orElseThrow();
  }

  /** Light with a size, and the whole table without one. */
  @GetMapping("/orders")
  List<Purchase> list(@RequestParam(required = false) @Nullable Integer size) {
    return size == null ? purchases.findAll() : purchases.findByIdBetween(1, size);
  }

  /** Light or heavy, depending on the body. */
  @PostMapping("/search")
  List<Purchase> search(@RequestBody Search search) {
    return purchases.findByIdBetween(search.from(), search.to());
  }

  /** Always heavy. */
  @GetMapping("/export.xlsx")
  byte[] export(@RequestParam(defaultValue = "5000") int rows) throws IOException {
    try (XSSFWorkbook book = new XSSFWorkbook()) {
      Sheet sheet = book.createSheet("orders");
      int n = 0;
      for (Purchase p : purchases.findByIdBetween(1, rows)) {
        Row row = sheet.createRow(n++);
        row.createCell(0).setCellValue(p.id);
        row.createCell(1).setCellValue(p.customer);
        row.createCell(2).setCellValue(p.email);
        row.createCell(3).setCellValue(p.sku);
        row.createCell(4).setCellValue(p.status);
        row.createCell(5).setCellValue(p.quantity);
        row.createCell(6).setCellValue(p.price.doubleValue());
        row.createCell(7).setCellValue(p.note);
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      book.write(out);
      return out.toByteArray();
    }
  }
}
