package frcsim;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Works out the expressions that expressions.py builds, such as `tracker.getPose().getX()`. */
final class Expressions {
  // What frcsim would ask at the end of nearly every turn, if it weren't sent along.
  private static volatile Object usualQuestion;

  // In a hook, these describe the call.
  private final Object self;
  private final String name;
  private final List<Object> arguments;
  private final Method original;
  Object result;
  private Object item; // inside an `each`

  Expressions(Object self, String name, List<Object> arguments, Method original) {
    this.self = self;
    this.name = name;
    this.arguments = arguments;
    this.original = original;
  }

  Object callOriginal() throws Throwable {
    return original == null ? null : Reflection.invoke(original, self, arguments.toArray());
  }

  Object evaluate(Object expression) throws Throwable {
    if (expression instanceof List<?> list) {
      List<Object> values = new ArrayList<>(list.size());
      for (Object part : list) {
        values.add(evaluate(part));
      }
      return values;
    }
    if (!(expression instanceof Json.Form form)) {
      return expression;
    }
    Object value = form.value();
    return switch (form.key()) {
      case "class" -> Reflection.load((String) value);
      case "bytes" -> Base64.getDecoder().decode((String) value);
      case "argument" -> arguments.get(Math.floorMod((Long) value, arguments.size()));
      case "local" -> local((String) value);
      case "later" -> value;
      case "each" -> each((List<?>) value);
      default -> member(form.key(), (List<?>) evaluate(value));
    };
  }

  private Object local(String which) throws Throwable {
    return switch (which) {
      case "this" -> self;
      case "name" -> name;
      case "arguments" -> arguments;
      case "result" -> result;
      case "type" -> original.getReturnType().getName();
      case "usual" -> Link.current().holdsNotes ? evaluate(usualQuestion) : null;
      case "item" -> item;
      default -> callOriginal(); // "original"
    };
  }

  private Object each(List<?> parts) throws Throwable {
    List<Object> values = new ArrayList<>();
    Object several = evaluate(parts.get(0));
    for (Object next : several == null ? List.of() : Json.items(several)) {
      item = next;
      values.add(evaluate(parts.get(1)));
    }
    return values;
  }

  /** `parts` are an object or class, a member's name, and any values. A member of null is null. */
  private static Object member(String use, List<?> parts) throws Throwable {
    Object target = parts.get(0);
    String name = (String) parts.get(1);
    if (target == null) {
      return null;
    }
    if (use.equals("call")) {
      return Reflection.call(target, name, parts.subList(2, parts.size()));
    }
    Object value = null;
    for (int at = 1; use.equals("set") && at < parts.size(); at += 2) { // a name, and its value
      Field field = Reflection.field(target, (String) parts.get(at));
      field.set(target, value = Reflection.convert(parts.get(at + 1), field.getType()));
    }
    return use.equals("set") ? value : Reflection.field(target, name).get(target);
  }
}
