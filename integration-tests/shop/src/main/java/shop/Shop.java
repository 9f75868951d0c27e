package shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.context.WebServerPortFileWriter;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Starts the service. */
@SpringBootApplication
@EnableScheduling
public class Shop {
  public static void main(String[] args) {
    SpringApplication app = new SpringApplication(Shop.class);
    app.addListeners(new WebServerPortFileWriter("port"));
    app.run(args);
  }
}
