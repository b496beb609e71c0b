package frcsim;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Questions about the running program that would take frcsim many expressions to ask. */
@SuppressWarnings("deprecation") // JDK 17 has only `getId`, which JDK 25 still has.
final class Program {
  private static final int MOST_OBJECTS = 20_000;
  private static final long LONGEST_WAIT = 2_000_000; // ns

  private static List<Thread> threads() {
    Thread[] found = new Thread[Thread.activeCount() + 16];
    return Arrays.asList(found).subList(0, Thread.enumerate(found));
  }

  static List<Long> threadIds() {
    return threads().stream().map(Thread::getId).toList();
  }

  /** The id and name of each thread that isn't blocked, apart from those with the given ids. */
  static List<?> running(List<?> ignored) {
    // A logger's thread is often just finishing, and frcsim's own sleep would be far longer.
    for (long until = System.nanoTime() + LONGEST_WAIT; ; Thread.yield()) {
      List<Object> found = new ArrayList<>();
      boolean isAnyWorking = false;
      for (Thread thread : threads()) {
        if (thread.getState() == Thread.State.RUNNABLE && !ignored.contains(thread.getId())) {
          found.add(List.of(thread.getId(), thread.getName()));
          boolean isListening = Link.LISTENING.contains(thread.getId());
          isAnyWorking |= thread != Thread.currentThread() && !isListening;
        }
      }
      if (!isAnyWorking || System.nanoTime() > until) {
        return found;
      }
    }
  }

  /** A thread's calls, the innermost first: the class, the method, the file and the line. */
  static List<?> stack(long id) {
    List<Object> calls = new ArrayList<>();
    for (Thread thread : threads()) {
      if (thread.getId() == id) {
        for (StackTraceElement call : thread.getStackTrace()) {
          String owner = call.getClassName(), method = call.getMethodName();
          calls.add(Arrays.asList(owner, method, call.getFileName(), call.getLineNumber()));
        }
      }
    }
    return calls;
  }

  /** The class that called the hooked method. */
  static String caller() {
    return StackWalker.getInstance()
        .walk(
            calls ->
                calls
                    .map(StackWalker.StackFrame::getClassName)
                    .dropWhile(name -> name.startsWith("frcsim."))
                    .skip(1)
                    .findFirst()
                    .orElse(""));
  }

  static List<String> loadedClasses() {
    List<String> names = new ArrayList<>();
    for (Class<?> type : Agent.instrumentation.getAllLoadedClasses()) {
      if (type.getClassLoader() == Program.class.getClassLoader() && !type.isHidden()) {
        names.add(type.getName());
      }
    }
    return names;
  }

  /** The class, name and value of each field that the roots lead to through these classes. */
  static List<?> fields(List<?> roots, List<?> classes) {
    List<Object> found = new ArrayList<>();
    Set<?> entered = Set.copyOf(classes);
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> waiting = new ArrayDeque<>(roots);
    while (!waiting.isEmpty() && seen.size() < MOST_OBJECTS) {
      Object owner = waiting.remove();
      if (seen.add(owner)) {
        for (Field field : fieldsOf(owner, entered)) {
          Object value = valueOf(field, owner);
          waiting.addAll(partsOf(value));
          if (value != null && !(value instanceof Collection || value.getClass().isArray())) {
            found.add(List.of(field.getDeclaringClass().getName(), field.getName(), value));
          }
        }
      }
    }
    return found;
  }

  /** A class's static fields, or an object's own. */
  private static List<Field> fieldsOf(Object owner, Set<?> classes) {
    List<Field> fields = new ArrayList<>();
    Class<?> type = owner instanceof Class<?> given ? given : owner.getClass();
    for (; type != null && classes.contains(type.getName()); type = type.getSuperclass()) {
      fields.addAll(Arrays.asList(type.getDeclaredFields()));
    }
    fields.removeIf(field -> Modifier.isStatic(field.getModifiers()) != owner instanceof Class);
    return fields;
  }

  private static Object valueOf(Field field, Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException | LinkageError error) {
      return null; // Its class can't be initialised, so the program can't be using it.
    }
  }

  /** The objects that a field's value holds, if it holds several; or else the value itself. */
  private static List<Object> partsOf(Object value) {
    Object held = value instanceof Map<?, ?> map ? map.values() : value;
    boolean isSeveral = held instanceof Collection || held instanceof Object[];
    List<Object> parts = new ArrayList<>(isSeveral ? Json.items(held) : Arrays.asList(held));
    parts.removeIf(part -> part == null || part instanceof Class);
    return parts;
  }
}
