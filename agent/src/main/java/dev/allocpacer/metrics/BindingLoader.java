package dev.allocpacer.metrics;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A child of the loader of an application's Micrometer, holding only {@link RegistryBinding}. */
final class BindingLoader extends ClassLoader {
  /** Named in a string, since a class literal would link it against our own Micrometer. */
  private static final String BINDING = "RegistryBinding.class";

  private BindingLoader(@Nullable ClassLoader micrometer) {
    super("allocpacer-micrometer", micrometer);
  }

  @SuppressWarnings("unchecked")
  static Consumer<Map<List<String>, double[]>> bind(
      Object registry, @Nullable ClassLoader micrometer)
      throws IOException, ReflectiveOperationException {
    try (InputStream in = BindingLoader.class.getResourceAsStream(BINDING)) {
      byte[] content = Objects.requireNonNull(in, BINDING).readAllBytes();
      Class<?> binding =
          new BindingLoader(micrometer)
              .defineClass(
                  null, content, 0, content.length, BindingLoader.class.getProtectionDomain());
      return (Consumer<Map<List<String>, double[]>>)
          binding.getConstructor(Object.class).newInstance(registry);
    }
  }
}
