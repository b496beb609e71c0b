package frcsim;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Edits a class as it is loaded. Chapter 4 of the JVM's specification gives the format.
 *
 * <p>JDK 17 and JDK 25 have no library for this in common. The edits here never move an
 * instruction or add a branch, so they need very little of one.
 */
final class ClassFile {
  static final String NATIVE_PREFIX = "frcsim$";
  private static final Set<String> ON_THE_CLOCK =
      Set.of(
          "java/lang/System.nanoTime",
          "java/lang/System.currentTimeMillis",
          "java/lang/Thread.sleep",
          "java/lang/Math.random");
  private static final Pattern TYPE = Pattern.compile("\\[*(L[^;]+;|[A-Z])");
  private static final String PRIMITIVES = "ZBCSIJFD";
  private static final String[] BOXES = {
    "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"
  };
  private static final String[] NAMES = {
    "boolean", "byte", "char", "short", "int", "long", "float", "double"
  };
  // The kinds of constant, the flags of a method, and the instructions that are used here.
  private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10, NAME = 12;
  private static final int STRING = 8, METHOD_HANDLE = 15, METHOD_TYPE = 16;
  private static final int MODULE = 19, PACKAGE = 20;
  private static final int VISIBILITY = 7, PRIVATE = 2, STATIC = 8, BRIDGE = 0x40;
  private static final int NATIVE = 0x100, ABSTRACT = 0x400;
  private static final int FILLER = 0, NULL = 1, PUSH = 0x11, LOAD = 0x15, STORE_ITEM = 0x53;
  private static final int POP = 0x57, COPY = 0x59, RETURN_VALUE = 0xAC, RETURN = 0xB1;
  private static final int CALL = 0xB6, CALL_STATIC = 0xB8, NEW_ARRAY = 0xBD, CAST = 0xC0;
  private static final int HOOKS_STACK = 8; // the words that a call of a hook needs

  /** Bytes under construction. */
  private static final class Bytes extends ByteArrayOutputStream {
    Bytes u1(int value) {
      write(value);
      return this;
    }

    Bytes u2(int value) {
      return u1(value >> 8).u1(value);
    }

    Bytes u4(int value) {
      return u2(value >> 16).u2(value);
    }

    Bytes add(byte[] source, int from, int to) {
      write(source, from, to - from);
      return this;
    }

    Bytes add(Bytes more) {
      return add(more.buf, 0, more.count);
    }
  }

  /** Its `body` is the count of its attributes, and then the attributes. */
  private record Method(int flags, String name, String type, byte[] body) {}

  private final byte[] bytes;
  private final ByteBuffer data;
  private final int[] constants; // where each begins
  private final int constantsEnd;
  private final Bytes newConstants = new Bytes();
  private int constantCount, methodsStart, methodsEnd;
  private List<Method> methods; // null until a hook needs them

  ClassFile(byte[] original) {
    bytes = original.clone();
    data = ByteBuffer.wrap(bytes);
    constants = new int[constantCount = u2(8)];
    int at = 10;
    for (int index = 1; index < constantCount; index++) {
      int kind = bytes[constants[index] = at];
      index += kind == LONG || kind == DOUBLE ? 1 : 0; // These take two places.
      at +=
          switch (kind) {
            case TEXT -> 3 + u2(at + 1);
            case LONG, DOUBLE -> 9;
            case CLASS, STRING, METHOD_TYPE, MODULE, PACKAGE -> 3;
            case METHOD_HANDLE -> 4;
            default -> 5;
          };
    }
    constantsEnd = at;
  }

  private int u2(int at) {
    return data.getChar(at);
  }

  /** The text whose number is at this place. Latin-1 keeps every byte as it is. */
  private String textAt(int place) {
    int at = constants[u2(place)];
    return new String(bytes, at + 3, u2(at + 1), StandardCharsets.ISO_8859_1);
  }

  private int constant(Bytes entry) {
    newConstants.add(entry);
    return constantCount++;
  }

  private int text(String value) {
    byte[] encoded = value.getBytes(StandardCharsets.ISO_8859_1);
    return constant(new Bytes().u1(TEXT).u2(encoded.length).add(encoded, 0, encoded.length));
  }

  private int type(String name) {
    return constant(new Bytes().u1(CLASS).u2(text(name)));
  }

  private int method(String owner, String name, String type) {
    int signature = constant(new Bytes().u1(NAME).u2(text(name)).u2(text(type)));
    return constant(new Bytes().u1(METHOD).u2(type(owner)).u2(signature));
  }

  /** Calls of the methods in ON_THE_CLOCK go to those of the same names in Clock. */
  void useSimulatedClock() {
    for (int at : constants) {
      if (at != 0 && bytes[at] == METHOD) {
        String owner = textAt(constants[u2(at + 1)] + 1);
        if (ON_THE_CLOCK.contains(owner + "." + textAt(constants[u2(at + 3)] + 1))) {
          data.putChar(at + 1, (char) type("frcsim/Clock"));
        }
      }
    }
  }

  /** Where a field or a method that begins here ends. */
  private int endOfMember(int start) {
    int at = start + 8;
    for (int attributes = u2(start + 6); attributes > 0; attributes--) {
      at += 6 + data.getInt(at + 2);
    }
    return at;
  }

  private void readMethods() {
    int at = constantsEnd + 8 + 2 * u2(constantsEnd + 6); // past the interfaces
    int fields = u2(at);
    for (at += 2; fields > 0; fields--) {
      at = endOfMember(at);
    }
    methods = new ArrayList<>();
    methodsStart = at;
    for (at += 2; methods.size() < u2(methodsStart); at = endOfMember(at)) {
      byte[] body = Arrays.copyOfRange(bytes, at + 6, endOfMember(at));
      methods.add(new Method(u2(at), textAt(at + 2), textAt(at + 4), body));
    }
    methodsEnd = at;
  }

  /** The types of a method's parameters, and then that of its result. */
  private static List<String> typesOf(Method method) {
    List<String> types = new ArrayList<>();
    for (Matcher found = TYPE.matcher(method.type); found.find(); ) {
      types.add(found.group());
    }
    return types;
  }

  void add(Hook hook) {
    if (methods == null) {
      readMethods();
    }
    for (Method method : List.copyOf(methods)) {
      boolean isNative = (method.flags & NATIVE) != 0;
      if ((method.flags & (BRIDGE | ABSTRACT)) == 0
          && !method.name.contains(NATIVE_PREFIX)
          && hook.takes(method.name, isNative, typesOf(method).size() - 1)) {
        methods.remove(method);
        if (method.name.equals("<init>")) {
          extend(method, hook);
        } else if (!method.name.equals("<clinit>")) { // A static initialiser is only dropped.
          wrap(method, hook, NATIVE_PREFIX + method.name + (isNative ? "" : "$" + hook.number));
        }
      }
    }
  }

  /** How far the instruction for this type lies after the one for an int. */
  private static int variant(String type) {
    return type.length() > 1 ? 4 : 1 + "JFD".indexOf(type);
  }

  /** The instructions for `Hook.call(site, this, new Object[] {its arguments})`. */
  private Bytes callHook(Method method, int site) {
    List<String> types = typesOf(method);
    int count = types.size() - 1, local = (method.flags & STATIC) == 0 ? 1 : 0;
    Bytes code = new Bytes().u1(PUSH).u2(site);
    code.add(local == 0 ? new Bytes().u1(NULL) : new Bytes().u1(LOAD + 4).u1(0));
    code.u1(PUSH).u2(count).u1(NEW_ARRAY).u2(type("java/lang/Object"));
    for (int index = 0; index < count; index++) {
      String type = types.get(index);
      code.u1(COPY).u1(PUSH).u2(index).u1(LOAD + variant(type)).u1(local);
      if (type.length() == 1) {
        String box = "java/lang/" + BOXES[PRIMITIVES.indexOf(type)];
        code.u1(CALL_STATIC).u2(method(box, "valueOf", "(" + type + ")L" + box + ";"));
      }
      code.u1(STORE_ITEM);
      local += type.equals("J") || type.equals("D") ? 2 : 1;
    }
    String signature = "(ILjava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
    return code.u1(CALL_STATIC).u2(method("frcsim/Hook", "call", signature));
  }

  /** Gives a method another name, and puts one that calls the hook in its place. */
  private void wrap(Method method, Hook hook, String hidden) {
    Bytes code = callHook(method, hook.addSite(method.name, hidden, method.type));
    List<String> types = typesOf(method);
    String result = types.get(types.size() - 1);
    if (result.length() > 1) {
      String name = result.startsWith("L") ? result.substring(1, result.length() - 1) : result;
      code.u1(CAST).u2(type(name));
    } else if (!result.equals("V")) {
      int kind = PRIMITIVES.indexOf(result);
      String box = "java/lang/" + BOXES[kind];
      code.u1(CAST).u2(type(box)).u1(CALL).u2(method(box, NAMES[kind] + "Value", "()" + result));
    }
    code.u1(result.equals("V") ? RETURN : RETURN_VALUE + variant(result));
    Bytes body = new Bytes().u2(1).u2(text("Code")).u4(12 + code.size());
    body.u2(HOOKS_STACK).u2(2 * types.size()).u4(code.size()).add(code).u2(0).u2(0);
    methods.add(new Method(method.flags & ~NATIVE, method.name, method.type, body.toByteArray()));
    methods.add(new Method(method.flags & ~VISIBILITY | PRIVATE, hidden, method.type, method.body));
  }

  /** A constructor can't be renamed, so the hook is called just before its last `return`. */
  private void extend(Method method, Hook hook) {
    ByteBuffer old = ByteBuffer.wrap(method.body); // Compilers put the code's attribute first.
    int length = old.getInt(12), last = 15 + length;
    if (method.body[last] != (byte) RETURN) { // It only throws.
      methods.add(method);
      return;
    }
    // A filler takes the place of the `return`, since the debugger's tables may end just after it.
    Bytes call = new Bytes().u1(FILLER);
    call.add(callHook(method, hook.addSite(method.name, null, method.type))).u1(POP);
    Bytes body = new Bytes().add(method.body, 0, 4).u4(old.getInt(4) + call.size());
    body.u2(Math.max(old.getChar(8), HOOKS_STACK)).u2(old.getChar(10)).u4(length + call.size());
    body.add(method.body, 16, last).add(call).add(method.body, last, method.body.length);
    methods.add(new Method(method.flags, method.name, method.type, body.toByteArray()));
  }

  byte[] bytesIfChanged() {
    Bytes rest = new Bytes();
    if (methods != null) {
      rest.add(bytes, constantsEnd, methodsStart).u2(methods.size());
      for (Method method : methods) {
        rest.u2(method.flags).u2(text(method.name)).u2(text(method.type));
        rest.add(method.body, 0, method.body.length);
      }
      rest.add(bytes, methodsEnd, bytes.length);
    } else if (newConstants.size() > 0) {
      rest.add(bytes, constantsEnd, bytes.length);
    } else {
      return null;
    }
    Bytes whole = new Bytes().add(bytes, 0, 8).u2(constantCount).add(bytes, 10, constantsEnd);
    return whole.add(newConstants).add(rest).toByteArray();
  }
}
