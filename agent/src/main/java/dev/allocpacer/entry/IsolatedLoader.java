package dev.allocpacer.entry;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/**
 * Loads the jar's hidden classes and resources. It looks in the jar first, because the platform
 * loader also answers for an application's modules, which may hold other versions of our libraries.
 * It locks one name at a time and never asks an application's loader for a class of ours.
 */
final class IsolatedLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** A security manager would check {@code getParent} against the application's permissions. */
  private final ClassLoader platform;

  private final HiddenEntries entries;
  private final ProtectionDomain domain;
  private final URLStreamHandler urls = new EntryUrls();

  static ClassLoader open(JarBytes jar, ClassLoader platform) throws IOException {
    return new IsolatedLoader(new HiddenEntries(jar), platform);
  }

  private IsolatedLoader(HiddenEntries entries, ClassLoader platform) {
    super(platform);
    this.platform = platform;
    this.entries = entries;
    // A security manager that the application installs later must not fail a hook on its threads.
    Permissions all = new Permissions();
    all.add(new AllPermission());
    domain = new ProtectionDomain(Launcher.class.getProtectionDomain().getCodeSource(), all);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // The hook's templates are named java.lang.*, and only the boot loader may define them.
    String file = name.replace('.', '/').concat(".class");
    if (name.startsWith("java.") || !entries.has(file)) {
      return platform.loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] content = entries.read(name.replace('.', '/').concat(".class"));
    if (content == null) {
      throw new ClassNotFoundException(name);
    }
    if (name.startsWith("dev.allocpacer.")) {
      definePackageOnce(name.substring(0, name.lastIndexOf('.')));
    }
    return defineClass(name, content, 0, content.length, domain);
  }

  /** Gives our packages the manifest's version. */
  private void definePackageOnce(String name) {
    String version = Launcher.class.getPackage().getImplementationVersion();
    try {
      definePackage(name, null, null, null, "allocpacer", version, null, null);
    } catch (IllegalArgumentException alreadyDefined) {
      // By an earlier class of the package.
    }
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    byte[] content = entries.read(name);
    return content == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(content);
  }

  @Override
  public @Nullable URL getResource(String name) {
    return entries.has(name) ? findResource(name) : super.getResource(name);
  }

  @Override
  @SuppressWarnings("deprecation") // URL.of needs Java 20.
  protected @Nullable URL findResource(String name) {
    try {
      return entries.has(name) ? new URL("allocpacer", "", -1, "/".concat(name), urls) : null;
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    URL url = findResource(name);
    return url == null
        ? Collections.emptyEnumeration()
        : Collections.enumeration(Collections.singleton(url));
  }

  private final class EntryUrls extends URLStreamHandler {
    @Override
    protected URLConnection openConnection(URL url) throws FileNotFoundException {
      byte[] content = entries.read(url.getPath().substring(1));
      if (content == null) {
        throw new FileNotFoundException(url.toString());
      }
      return new EntryConnection(url, content);
    }
  }

  private static final class EntryConnection extends URLConnection {
    private final byte[] content;

    EntryConnection(URL url, byte[] content) {
      super(url);
      this.content = content;
    }

    @Override
    public void connect() {}

    @Override
    public InputStream getInputStream() {
      return new ByteArrayInputStream(content);
    }
  }
}
