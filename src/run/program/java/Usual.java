import java.io.*;
import java.math.*;
import java.util.*;
import java.util.stream.*;

/** Loads the classes that programs usually load, so that they can be listed and archived. */
class Usual {
    public static void main(String[] args) throws IOException {
        Scanner scanner = new Scanner(new ByteArrayInputStream("2 3 4.5 x\ny\n".getBytes()));
        int n = scanner.nextInt();
        long m = scanner.nextLong();
        double x = scanner.nextDouble();
        String word = scanner.next() + scanner.nextLine();
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        new StreamTokenizer(reader).nextToken();
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        out.println(new StringTokenizer("a " + reader.readLine()).nextToken());
        out.println(n + " " + n);
        out.println(m + " " + m);
        out.println(n + "\n");
        out.println(m + "\n");
        out.println("#" + n + ": " + word + 'c' + x);
        out.printf("%d %s %.2f%n", n, word, x);

        int[] numbers = Arrays.stream("3 1".split("\\s+")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        List<Integer> list = IntStream.of(numbers).boxed().collect(Collectors.toList());
        list.sort((a, b) -> b - a);
        list.sort(Comparator.comparingInt((Integer a) -> a + n).thenComparing(a -> a).reversed());
        Collections.sort(list, Collections.reverseOrder());
        out.println(list.stream().filter(a -> a > 0).sorted().map(String::valueOf)
                .collect(Collectors.joining(" ")));
        out.println(list.stream().distinct().mapToLong(a -> a).sum() + IntStream.range(0, n).max().orElse(0));
        Map<Integer, Integer> counts = new TreeMap<>(new LinkedHashMap<>());
        list.forEach(a -> counts.merge(a, 1, Integer::sum));
        counts.computeIfAbsent(n, a -> a);
        out.println(Arrays.asList(counts, new PriorityQueue<>(list), new ArrayDeque<>(list),
                new LinkedList<>(list), new TreeSet<>(list), new HashSet<>(list), new Stack<>(),
                new BitSet(), new Random(1).nextInt(), Optional.of(n)));
        out.println(new BigDecimal(BigInteger.TEN.pow(30)).setScale(2, RoundingMode.HALF_UP));
        out.close();
    }
}
