import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A Melburnia program in Java: it pushes its own column as far as it can go. java-bot starts it. */
public class JavaBot {
    private static final Pattern STRING = Pattern.compile("\"(\\\\.|[^\"\\\\])*\"");

    public static void main(String[] arguments) throws IOException {
        var calls = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String call; (call = calls.readLine()) != null; ) {
            replies.println(call.startsWith("[\"take-turn\"") ? takeTurn(call) : "\"void\"");
        }
    }

    /** The call's strings are its name, the five columns, the condition and its column. */
    private static String takeTurn(String call) {
        List<String> strings = STRING.matcher(call).results().map(MatchResult::group).toList();
        int value = List.of("\"Min\"", "\"SumNeg\"").contains(strings.get(6)) ? -1023 : 1023;
        var row = new StringJoiner(",", "{", "}");
        for (String name : strings.subList(1, 6)) {
            row.add(name + ":" + (name.equals(strings.get(7)) ? value : 0));
        }
        return row.toString();
    }
}
