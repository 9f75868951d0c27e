package dev.allocpacer.it.safety;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot application on Tomcat. It prints its port once it serves. */
@SpringBootConfiguration
@EnableAutoConfiguration
@RestController
public class SpringShop {
  @GetMapping("/")
  public String export() {
    InAgentsJvm.churn();
    return "served";
  }

  public static void main(String[] args) {
    String port =
        SpringApplication.run(
                SpringShop.class,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--logging.level.root=warn")
            .getEnvironment()
            .getProperty("local.server.port");
    System.out.println("ready " + System.currentTimeMillis());
    System.out.println("port " + port);
  }
}
