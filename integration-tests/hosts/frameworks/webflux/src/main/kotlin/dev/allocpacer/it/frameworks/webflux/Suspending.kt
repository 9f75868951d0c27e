package dev.allocpacer.it.frameworks.webflux

import dev.allocpacer.it.frameworks.work.Work
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.withContext
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RestController

/** Handlers that do their work on Kotlin's dispatchers. */
@RestController
class Suspending {
  @GetMapping("/api/io")
  suspend fun io(): String = withContext(Dispatchers.IO) { Work.light() }

  @GetMapping("/api/default")
  suspend fun default(): String = withContext(Dispatchers.Default) { Work.light() }

  @GetMapping("/api/delayed")
  suspend fun delayed(): String {
    delay(5)
    return withContext(Dispatchers.IO) {
      delay(5)
      Work.light()
    }
  }

  @GetMapping("/api/report")
  suspend fun report(): String {
    val rows = ArrayList<String>()
    for (page in 0 until Work.PAGES) {
      delay(1)
      rows += withContext(Dispatchers.Default) { withContext(Dispatchers.IO) { Work.page(page) } }
    }
    return "rows " + rows.size
  }
}
