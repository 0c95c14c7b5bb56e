package org.javatuples;

import java.util.*;

@SuppressWarnings("unchecked")
public final class Pair<A, B> extends Tuple {
  public Pair(A first, B second) { super(first, second); }

  public static <A, B> Pair<A, B> with(A first, B second) { return new Pair<>(first, second); }
  public static <X> Pair<X, X> fromArray(X[] all) { return fromIterable(Arrays.asList(all)); }
  public static <X> Pair<X, X> fromCollection(Collection<X> all) { return fromIterable(all); }

  public static <X> Pair<X, X> fromIterable(Iterable<X> all) {
    List<X> values = new ArrayList<>();
    for (X value : all) values.add(value);
    if (values.size() != 2) throw new IllegalArgumentException("a Pair has two values");
    return with(values.get(0), values.get(1));
  }

  public A getValue0() { return (A) getValue(0); }
  public B getValue1() { return (B) getValue(1); }
  public <X> Pair<X, B> setAt0(X value) { return with(value, getValue1()); }
  public <X> Pair<A, X> setAt1(X value) { return with(getValue0(), value); }
  public <X> Triplet<A, B, X> add(X value) { return Triplet.with(getValue0(), getValue1(), value); }
}
