import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * A warm javac, the server of a slot. Its standard input is the socket of `sandbox/wire.rs`.
 *
 * <p>Java cannot take descriptors from a socket, so the arguments come in a file, and the status
 * and the messages go back in another. Each build has a compiler and a file manager of its own, and
 * nothing that is compiled runs here.
 */
class Javac {
    public static void main(String[] args) throws Exception {
        Path work = Path.of(args[0]);
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        var requests = new FileInputStream(FileDescriptor.in);
        var reports = new FileOutputStream(FileDescriptor.in);
        for (reports.write(new byte[40]); requests.read() >= 0; reports.write(new byte[40])) {
            var words = new ArrayList<>(List.of("-cp", work.toString()));
            for (String word : Files.readString(work.resolve(".words")).split("\0")) {
                // This process cannot change its folder, which is made anew for each build.
                boolean isPath = word.equals(".") || word.endsWith(".java");
                words.add(isPath ? work + "/" + word : word);
            }
            var said = new StringWriter();
            var writer = new PrintWriter(said);
            int status = javac.run(writer, writer, words.toArray(new String[0]));
            String messages = said.toString().replace(work + "/", "");
            Files.write(work.resolve(".said"), (status + messages).getBytes("UTF-8"));
        }
    }
}
