package frcsim;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One thread's connection to frcsim. Each message is a line of JSON.
 *
 * <p>The thread asks something, and then does what frcsim requests until the answer comes. frcsim
 * makes a thread wait for simulated time by holding its answer back.
 */
@SuppressWarnings("deprecation") // JDK 17 has only `getId`, which JDK 25 still has.
final class Link {
  private static final int MOST_READS = 2000; // at one instant, after which a thread is polling
  // From then on it waits so many microseconds, once in so many reads.
  private static final int POLLING_WAIT = 500, READS_PER_WAIT = 10;
  private static final int MOST_SLOTS = 1000, MOST_NOTE_CHARACTERS = 100_000;
  // The ids of the threads that are waiting for a message. To the JVM they seem to be running.
  static final Set<Long> LISTENING = ConcurrentHashMap.newKeySet();
  private static final Object UNKNOWN = new Object();
  private static final ThreadLocal<Link> LINKS = ThreadLocal.withInitial(Link::new);
  // It goes up whenever something may have changed what a sensor reads.
  private static final AtomicInteger CHANGES = new AtomicInteger();

  boolean holdsNotes; // whether its notes may wait for its next message, since one is sure to come
  private final long id = Thread.currentThread().getId();
  private final StringBuilder notes = new StringBuilder();
  private BufferedReader input;
  private OutputStream output;
  // At the start of a turn, frcsim answers in advance each read that the thread has made before.
  private final Map<List<?>, Integer> slots = new HashMap<>();
  private List<Object> answers = new ArrayList<>(); // by slot
  private int answersAsOf, reads;

  static Link current() {
    return LINKS.get();
  }

  static void noteChange() {
    CHANGES.incrementAndGet();
  }

  @SuppressWarnings("resource") // frcsim closes it, once the thread has ended.
  private Link() {
    String[] address = System.getenv("FRCSIM_JAVA_LINK").split(" ");
    try {
      Socket socket = new Socket(Proxy.NO_PROXY);
      socket.setTcpNoDelay(true);
      InetAddress loopback = InetAddress.getByName("127.0.0.1");
      socket.connect(new InetSocketAddress(loopback, Integer.parseInt(address[0])));
      input =
          new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII));
      output = socket.getOutputStream();
      String hello = address[1] + " " + id;
      output.write(hello.getBytes(StandardCharsets.US_ASCII));
      input.readLine();
    } catch (IOException error) {
      Runtime.getRuntime().halt(3);
    }
  }

  private void send(Object... message) {
    StringBuilder line = new StringBuilder("[[").append(notes).append("],");
    notes.setLength(0);
    Json.write(Arrays.asList(message), line);
    try {
      output.write(line.append("]\n").toString().getBytes(StandardCharsets.US_ASCII));
    } catch (IOException error) {
      Runtime.getRuntime().halt(3);
    }
  }

  private List<?> receive() {
    try {
      LISTENING.add(id);
      String line = input.readLine();
      LISTENING.remove(id);
      if (line != null) {
        return (List<?>) Json.read(line);
      }
    } catch (IOException error) {
      // It is the same as the end of the stream: frcsim has gone.
    }
    Runtime.getRuntime().halt(3);
    return null;
  }

  /** Returns the answer as an expression, which is yet to be evaluated. */
  Object ask(Object... question) {
    send(question);
    while (true) {
      List<?> message = receive(); // its kind, what to do first, and an expression
      Object kind = message.get(0), expression = message.get(2);
      try {
        Expressions scope = new Expressions(null, null, List.of(), null);
        scope.evaluate(message.get(1));
        if (kind.equals("get")) {
          send("value", scope.evaluate(expression));
          continue;
        }
      } catch (Throwable error) {
        StringWriter stack = new StringWriter();
        error.printStackTrace(new PrintWriter(stack));
        send("failed", stack.toString());
        continue;
      }
      if (kind.equals("resume")) {
        beginTurn((List<?>) message.get(3), (Boolean) message.get(4));
      } else if (kind.equals("changed")) {
        noteChange();
      }
      return expression;
    }
  }

  private void beginTurn(List<?> given, boolean willWaitAgain) {
    holdsNotes = willWaitAgain;
    if (given.isEmpty()) { // frcsim has forgotten them, to be rid of those that were made once.
      slots.clear();
    }
    answers = new ArrayList<>(given);
    answersAsOf = CHANGES.incrementAndGet();
    reads = 0;
  }

  Object askHook(int hook, Object values) {
    return ask("call", hook, values, -1);
  }

  void note(int hook, Object values) {
    Json.write(List.of(hook, values), notes.length() == 0 ? notes : notes.append(','));
    if (!holdsNotes || notes.length() > MOST_NOTE_CHARACTERS) {
      ask("notes");
    }
  }

  /** A loop that waits for a clock or a sensor would never end, unless its reads took time. */
  void countRead() {
    if (++reads > MOST_READS) {
      Clock.pass(POLLING_WAIT);
      reads = MOST_READS - READS_PER_WAIT;
    }
  }

  Object read(int hook, Object values) {
    countRead();
    if (answersAsOf != CHANGES.get()) {
      answersAsOf = CHANGES.get();
      answers.replaceAll(answer -> UNKNOWN);
    }
    List<?> key = List.of(hook, values);
    if (slots.size() < MOST_SLOTS && slots.putIfAbsent(key, slots.size()) == null) {
      answers.add(UNKNOWN);
    }
    int slot = slots.getOrDefault(key, -1);
    if (slot < 0) {
      return askHook(hook, values);
    }
    if (answers.get(slot) == UNKNOWN) {
      answers.set(slot, ask("call", hook, values, slot));
    }
    return answers.get(slot);
  }
}
