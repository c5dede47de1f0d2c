import java.nio.file.Path;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** Allocates from many stacks until its recording has this size: java Recorded.java FILE MEGABYTES. */
public class Recorded {
    static final Object[] RECENT = new Object[4096];

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            // As in the profile settings of JDK 8 and 11, which make the largest files.
            recording.disable("jdk.ObjectAllocationSample");
            recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
            recording.start();
            // The size counts only finished chunks.
            for (int round = 0; recording.getSize() < (Long.parseLong(args[1]) - 6) * 1e6; round++) {
                for (int at = 0; at < RECENT.length; at++) RECENT[at] = branch(6, round + at);
            }
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }

    static Object branch(int depth, int path) {
        if (depth == 0) return new byte[512];
        if (path % 2 == 0) return branch(depth - 1, path / 2);
        return branch(depth - 1, path / 2);
    }
}
