// Makes the calls that standard input asks for, and reports what each one did. See exchange.rs.
// This process belongs to the answer. It is told no expected value and it decides nothing.
// In a package, so that no class of the answer's hides one that is used here.
package refgrade;

import java.io.*;
import java.lang.reflect.*;
import java.math.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

public abstract class Refgrade {
  protected abstract Object call(int index, Value given) throws Throwable;

  public static final class Value {
    char tag;
    public String text;
    public final List<Value> items = new ArrayList<>();

    Value(InputStream input) throws IOException {
      tag = (char) input.read();
      StringBuilder head = new StringBuilder();
      for (int next; (next = input.read()) != ';' && next >= 0; ) head.append((char) next);
      text = head.toString();
      if (tag == 's') {
        text = new String(input.readNBytes(Integer.parseInt(text)), StandardCharsets.UTF_8);
      } else if (tag == '[' || tag == '<' || tag == '{') {
        for (Value item; (item = new Value(input)).tag != ']'; ) items.add(item);
      }
    }
  }

  private static final Object NULL = new Object();

  /** To a benchmark's tests, null is not an empty Optional. */
  public static Object exactly(Object value) {
    return value == null ? NULL : value;
  }

  private static StringBuilder text(StringBuilder out, char tag, String text) {
    return out.append(tag).append(text.getBytes(StandardCharsets.UTF_8).length).append(';').append(text);
  }

  private static StringBuilder encode(StringBuilder out, Object value) throws Exception {
    if (value == null) return out.append("N;");
    if (value == NULL) return text(out, 'o', "null");
    if (value instanceof Boolean) return out.append((Boolean) value ? "T;" : "F;");
    if (value instanceof Float) return out.append('f').append(value).append(';');
    if (value instanceof Double || value instanceof BigDecimal) return out.append('d').append(value).append(';');
    if (value instanceof Number) return out.append('i').append(value).append(';');
    if (value instanceof String || value instanceof Character) return text(out, 's', value.toString());
    if (value instanceof Optional) return encode(out, ((Optional<?>) value).orElse(null));
    List<Object> items = new ArrayList<>();
    if (value instanceof Map) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        Collections.addAll(items, entry.getKey(), entry.getValue());
      }
    } else if (value instanceof Map.Entry) {
      Collections.addAll(items, ((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
    } else if (value instanceof Iterable) {
      for (Object item : (Iterable<?>) value) items.add(item);
    } else if (value.getClass().isArray()) {
      for (int at = 0; at < Array.getLength(value); at++) items.add(Array.get(value, at));
    } else {
      return text(out, 'o', value.getClass().getName());
    }
    out.append(value instanceof Map ? "{;" : value instanceof Set ? "<;" : "[;");
    for (Object item : items) encode(out, item);
    return out.append("];");
  }

  private static Type argument(Type type, int at) {
    return type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments()[at] : Object.class;
  }

  private static Class<?> erased(Type type) {
    if (type instanceof ParameterizedType) return erased(((ParameterizedType) type).getRawType());
    if (type instanceof WildcardType) return erased(((WildcardType) type).getUpperBounds()[0]);
    if (type instanceof GenericArrayType) {
      return Array.newInstance(erased(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
    }
    return type instanceof Class ? (Class<?>) type : Object.class;
  }

  /** The first of `choices` that is a `kind`, or that is a boxed one. */
  private static Object first(Class<?> kind, Value value, Object... choices) {
    Class<?> boxed = kind.isPrimitive() ? Array.get(Array.newInstance(kind, 1), 0).getClass() : kind;
    for (Object choice : choices) if (boxed.isInstance(choice)) return choice;
    String given = value.tag == 'i' || value.tag == 'd' ? value.text : "an argument";
    throw new IllegalArgumentException(given + " does not fit the type " + kind.getSimpleName());
  }

  @SuppressWarnings("unchecked")
  private static Object decode(Value value, Type type) {
    Class<?> kind = erased(type);
    if (kind == Optional.class) return Optional.ofNullable(decode(value, argument(type, 0)));
    switch (value.tag) {
      case 'N':
        return kind.isPrimitive() ? first(kind, value) : null;
      case 'T':
      case 'F':
        return first(kind, value, value.tag == 'T');
      case 's':
        return first(kind, value, value.text, value.text.toCharArray(), value.text.length() == 1 ? value.text.charAt(0) : null);
      case 'd':
        double real = Double.parseDouble(value.text);
        return first(kind, value, real, (float) real, Double.isFinite(real) ? BigDecimal.valueOf(real) : null);
      case 'i':
        BigInteger whole = new BigInteger(value.text);
        int bits = whole.bitLength();
        return first(kind, value, bits < 32 ? whole.intValue() : null, bits < 64 ? whole.longValue() : null,
            bits < 16 ? whole.shortValue() : null, bits < 8 ? whole.byteValue() : null, whole,
            whole.doubleValue(), whole.floatValue(), new BigDecimal(whole));
      case '{':
        Map<Object, Object> map = (Map<Object, Object>) first(kind, value, new LinkedHashMap<>(), new TreeMap<>());
        for (int at = 0; at < value.items.size(); at += 2) {
          map.put(decode(value.items.get(at), argument(type, 0)), decode(value.items.get(at + 1), argument(type, 1)));
        }
        return map;
      default:
        if (kind.isArray()) {
          Type each = type instanceof GenericArrayType ? ((GenericArrayType) type).getGenericComponentType() : kind.getComponentType();
          Object array = Array.newInstance(kind.getComponentType(), value.items.size());
          for (int at = 0; at < value.items.size(); at++) Array.set(array, at, decode(value.items.get(at), each));
          return array;
        }
        Collection<Object> all = (Collection<Object>) first(kind, value,
            new ArrayList<>(), new LinkedList<>(), new LinkedHashSet<>(), new TreeSet<>(), new ArrayDeque<>());
        for (Value item : value.items) all.add(decode(item, argument(type, 0)));
        return all;
    }
  }

  /** Calls the method of this name that takes the arguments, a public one before any other. */
  public static Object apply(Class<?> owner, String name, Value given) throws Throwable {
    Throwable refusal = new IllegalArgumentException("it does not take " + given.items.size() + " arguments");
    Method[] methods = owner.getDeclaredMethods();
    Arrays.sort(methods, Comparator.comparing(method -> !Modifier.isPublic(method.getModifiers()) + method.toString()));
    for (Method method : methods) {
      Type[] types = method.getGenericParameterTypes();
      if (!method.getName().equals(name) || types.length != given.items.size()) continue;
      Object[] arguments = new Object[types.length];
      try {
        for (int at = 0; at < types.length; at++) arguments[at] = decode(given.items.get(at), types[at]);
        method.setAccessible(true);
        if (Modifier.isStatic(method.getModifiers())) return method.invoke(null, arguments);
        Constructor<?> constructor = owner.getDeclaredConstructor();
        constructor.setAccessible(true);
        return method.invoke(constructor.newInstance(), arguments);
      } catch (InvocationTargetException thrown) {
        throw thrown.getCause();
      } catch (IllegalArgumentException misfit) {
        refusal = misfit;
      }
    }
    throw refusal;
  }

  public void serve() throws IOException {
    ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(true);
    Value request = new Value(System.in);
    OutputStream reports = new FileOutputStream("refgrade.reports");
    for (Value one : request.items) {
      StringBuilder out;
      try {
        out = encode(new StringBuilder("v;"), call(Integer.parseInt(one.items.get(0).text), one.items.get(1)));
      } catch (Throwable error) {
        int line = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
          if (line == 0 && "RefgradeMain.java".equals(frame.getFileName())) line = frame.getLineNumber();
        }
        out = text(new StringBuilder("x;"), 's', error.getClass().getSimpleName());
        text(out, 's', Objects.toString(error.getMessage(), "")).append('i').append(line).append(';');
      }
      reports.write(out.toString().getBytes(StandardCharsets.UTF_8));
    }
    reports.write(new byte[] {'e', ';'});
    Runtime.getRuntime().halt(0);
  }
}
