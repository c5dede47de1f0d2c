import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** A paced program with one kind of trouble: java Trouble KIND SECONDS. */
public class Trouble {
    static volatile Object sink;

    public static void main(String[] args) throws InterruptedException {
        String kind = args[0];
        long end = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000_000L;
        Object[] held = new Object[kind.equals("crowded") ? 13_000 : kind.equals("explicit") ? 3_000_000 : 500];
        for (int at = 0; at < held.length; at++) held[at] = new byte[kind.equals("explicit") ? 8 : 4096];
        List<Object> classes = new ArrayList<>();
        for (int tick = 0; System.nanoTime() < end; tick++) {
            for (int at = 0; at < 200; at++) sink = new byte[2048];
            if (kind.equals("explicit") && tick % 100 == 50) System.gc();
            if (kind.equals("humongous") && tick % 4 == 0) sink = new byte[3 << 20];
            for (int at = 0; kind.equals("crowded") && at < 300; at++) {
                held[(tick * 300 + at) % held.length] = new byte[4096];
            }
            for (int at = 0; kind.equals("classes") && at < 50 && classes.size() < 9000; at++) {
                ClassLoader loader = new URLClassLoader(new URL[0]);
                classes.add(Proxy.newProxyInstance(loader, new Class<?>[] {List.class}, (self, method, with) -> null));
            }
            Thread.sleep(10);
        }
        sink = new Object[] {held, classes};
    }
}
