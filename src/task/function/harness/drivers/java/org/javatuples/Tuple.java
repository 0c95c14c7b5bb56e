// As much of javatuples as MultiPL-E's prompts lead answers to use.
package org.javatuples;

import java.util.*;

public abstract class Tuple implements Iterable<Object>, Comparable<Tuple> {
  private final List<Object> values;

  protected Tuple(Object... values) { this.values = Collections.unmodifiableList(Arrays.asList(values)); }

  public int getSize() { return values.size(); }
  public Object getValue(int at) { return values.get(at); }
  public boolean contains(Object value) { return values.contains(value); }
  public boolean containsAll(Collection<?> all) { return values.containsAll(all); }
  public boolean containsAll(Object... all) { return containsAll(Arrays.asList(all)); }
  public int indexOf(Object value) { return values.indexOf(value); }
  public int lastIndexOf(Object value) { return values.lastIndexOf(value); }
  public List<Object> toList() { return values; }
  public Object[] toArray() { return values.toArray(); }
  public Iterator<Object> iterator() { return values.iterator(); }
  public String toString() { return values.toString(); }
  public int hashCode() { return 31 + values.hashCode(); }
  public boolean equals(Object other) { return other instanceof Tuple && values.equals(((Tuple) other).values); }

  @SuppressWarnings("unchecked")
  public int compareTo(Tuple other) {
    for (int at = 0; at < Math.min(getSize(), other.getSize()); at++) {
      int order = ((Comparable<Object>) getValue(at)).compareTo(other.getValue(at));
      if (order != 0) return order;
    }
    return Integer.compare(getSize(), other.getSize());
  }
}
