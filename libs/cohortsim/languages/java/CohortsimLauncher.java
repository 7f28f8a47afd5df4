import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/** Runs a submission's main method or, given a number, prints that call's value as a Python literal. */
final class CohortsimLauncher extends Thread implements Thread.UncaughtExceptionHandler {
    /** The sandbox's OUT_OF_MEMORY. */
    private static final int OUT_OF_MEMORY = 113;
    /** Given up when the heap is full, because halting needs a little. */
    private static byte[] reserve = new byte[1 << 18];

    public static void main(String[] arguments) throws Throwable {
        PrintStream out = System.out;
        CohortsimLauncher watcher = new CohortsimLauncher();
        Thread.setDefaultUncaughtExceptionHandler(watcher);
        out.print("started\n");
        out.flush();
        if (arguments.length == 0) {
            find("main", String[].class).invoke(null, (Object) arguments);
            return;
        }
        System.setOut(System.err);
        Runtime.getRuntime().addShutdownHook(watcher);
        Method calls = find("value$", int.class);
        Object receiver = null;
        if (!Modifier.isStatic(calls.getModifiers())) {
            Constructor<?> constructor = calls.getDeclaringClass().getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        out.print(literal(calls.invoke(receiver, Integer.valueOf(arguments[0]))));
        out.flush();
        Runtime.getRuntime().halt(0);
    }

    /** A call that exits has no value. */
    @Override
    public void run() {
        Runtime.getRuntime().halt(1);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable error) {
        reserve = null;
        Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
        Runtime.getRuntime().halt(cause instanceof OutOfMemoryError ? OUT_OF_MEMORY : 1);
    }

    private static Method find(String name, Class<?> parameter) throws Exception {
        try (BufferedReader classes = new BufferedReader(new FileReader("classes"))) {
            for (String type; (type = classes.readLine()) != null; ) {
                try {
                    Method method = Class.forName(type, false, CohortsimLauncher.class.getClassLoader())
                        .getDeclaredMethod(name, parameter);
                    method.setAccessible(true);
                    return method;
                } catch (NoSuchMethodException elsewhere) {
                    continue;
                }
            }
        }
        throw new NoSuchMethodException(name);
    }

    private static String literal(Object value) {
        if (value == null) return "None";
        if (value instanceof Boolean) return (Boolean) value ? "True" : "False";
        if (value instanceof Number) return value.toString().replace("Infinity", "1e999").replace("NaN", "'NaN'");
        List<String> items = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) items.add(literal(Array.get(value, i)));
        } else if (value instanceof Collection) {
            for (Object item : (Collection<?>) value) items.add(literal(item));
        } else if (value instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                items.add(literal(entry.getKey()) + ": " + literal(entry.getValue()));
            }
        } else {
            return quoted(value.toString());
        }
        if (!(value instanceof Set || value instanceof Map)) return items.toString();
        Collections.sort(items);
        return "{" + String.join(", ", items) + "}";
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("'");
        for (int point : text.codePoints().toArray()) {
            boolean plain = point >= ' ' && point <= '~' && point != '\'' && point != '\\';
            quoted.append(plain ? String.valueOf((char) point) : String.format("\\U%08x", point));
        }
        return quoted.append("'").toString();
    }
}
