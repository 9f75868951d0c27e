package dev.allocpacer.advice;

import dev.allocpacer.frameworks.RouteSite;
import dev.allocpacer.frameworks.RouteSites;
import dev.allocpacer.hook.AllocPacerHook;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Adds the advice to a class file. Nothing else of the agent's mentions Byte Buddy. */
final class Weaver {
  private final ByteBuddy buddy =
      new ByteBuddy()
          .with(TypeValidation.DISABLED)
          .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
          .with(Implementation.Context.Disabled.Factory.INSTANCE)
          // Some sites are lambdas, which are left out by default.
          .ignore(ElementMatchers.none());

  /** The number of a site in {@link RouteSites#ALL}. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Site {}

  /** Copied into each site. */
  static final class AroundSite {
    private AroundSite() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static @Nullable Object enter(
        @Site int site,
        @Advice.This(optional = true) @Nullable Object self,
        @Advice.AllArguments Object[] arguments) {
      return AllocPacerHook.routeEnters(site, self, arguments);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, backupArguments = false)
    @SuppressWarnings("UnusedVariable") // Assigning to the parameter sets the method's result.
    static void exit(
        @Site int site,
        @Advice.This(optional = true) @Nullable Object self,
        @Advice.AllArguments Object[] arguments,
        @Advice.Enter @Nullable Object refusal,
        @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object result) {
      Object replacement = AllocPacerHook.routeExits(site, self, arguments, result);
      if (refusal != null) {
        result = refusal;
      } else if (replacement != null) {
        result = replacement;
      }
    }
  }

  /** Takes the class's internal name. Other classes are read as files, and none is loaded. */
  byte[] weave(@Nullable ClassLoader loader, String owner, byte[] classFile) {
    String name = owner.replace('/', '.');
    ClassFileLocator files =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, classFile),
            ClassFileLocator.ForClassLoader.of(loader));
    TypePool types = TypePool.Default.WithLazyResolution.of(files);
    DynamicType.Builder<?> builder = buddy.decorate(types.describe(name).resolve(), files);
    for (int number = 0; number < RouteSites.ALL.size(); number++) {
      RouteSite site = RouteSites.ALL.get(number);
      if (site.owner().equals(owner)) {
        Advice advice = Advice.withCustomMapping().bind(Site.class, number).to(AroundSite.class);
        builder = builder.visit(advice.on(method -> isSite(site, method)));
      }
    }
    return builder.make(types).getBytes();
  }

  private static boolean isSite(RouteSite site, MethodDescription method) {
    return site.is(method.getInternalName(), method.getDescriptor());
  }
}
