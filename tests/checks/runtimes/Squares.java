import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Sums the squares up to its input, by way of a parallel stream, much garbage and a file. */
public class Squares {
    static byte[][] recent = new byte[100][];

    public static void main(String[] arguments) throws Exception {
        int last = new java.util.Scanner(System.in).nextInt();
        for (int i = 0; i < 6000; i++) recent[i % recent.length] = new byte[200_000];
        Path file = Files.createTempFile("sum", ".txt");
        Files.writeString(file, "" + IntStream.rangeClosed(0, last).parallel().map(n -> n * n).sum());
        System.out.println(Files.readString(file));
        Files.delete(file);
    }
}
