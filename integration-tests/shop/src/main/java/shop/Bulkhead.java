package shop;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * The yardstick, off unless -Dshop.bulkhead=N: a semaphore that is told which requests are heavy.
 */
@Component
@ConditionalOnProperty("shop.bulkhead")
public class Bulkhead extends OncePerRequestFilter {
  private final Semaphore permits;

  Bulkhead(@Value("${shop.bulkhead}") int permits) {
    this.permits = new Semaphore(permits, true);
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return request.getHeader("X-Heavy") == null;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    permits.acquireUninterruptibly();
    try {
      chain.doFilter(request, response);
    } finally {
      permits.release();
    }
  }
}
