package dev.allocpacer.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.frameworks.RouteSites;
import dev.allocpacer.log.Log;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class RouteAdviceTest {
  @Test
  void aFrameworkThatWasBeingDefinedWhenTheWatchBeganIsSeen() throws ClassNotFoundException {
    Class<?> server = Class.forName(RouteSites.HERALDS.get(0).replace('/', '.'));
    Iterator<Class<?>[]> loaded = List.of(new Class<?>[0], new Class<?>[] {server}).iterator();
    Instrumentation jvm =
        (Instrumentation)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Instrumentation.class},
                (self, method, arguments) ->
                    method.getName().equals("getAllLoadedClasses") ? loaded.next() : null);
    RouteAdvice advice = new RouteAdvice(jvm, null, List.of(), new Log(Log.Level.OFF, line -> {}));

    advice.watch();

    assertThat(advice.hasSeenFramework()).isTrue();
  }
}
