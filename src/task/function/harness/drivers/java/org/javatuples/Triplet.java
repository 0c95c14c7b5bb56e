package org.javatuples;

@SuppressWarnings("unchecked")
public final class Triplet<A, B, C> extends Tuple {
  public Triplet(A first, B second, C third) { super(first, second, third); }

  public static <A, B, C> Triplet<A, B, C> with(A first, B second, C third) { return new Triplet<>(first, second, third); }

  public A getValue0() { return (A) getValue(0); }
  public B getValue1() { return (B) getValue(1); }
  public C getValue2() { return (C) getValue(2); }
  public <X> Triplet<X, B, C> setAt0(X value) { return with(value, getValue1(), getValue2()); }
  public <X> Triplet<A, X, C> setAt1(X value) { return with(getValue0(), value, getValue2()); }
  public <X> Triplet<A, B, X> setAt2(X value) { return with(getValue0(), getValue1(), value); }
}
