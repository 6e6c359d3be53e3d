package sightline;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import sightline.cli.Cli;
import sightline.cli.Terminal;
import sightline.ui.JavaFxDesktop;

/** The workloads from which {@code packaging/prepare} creates the JVM's ahead-of-time caches. */
final class AotTraining {
    /** Long enough for the GUI to open a sample and fill its Overview tab. */
    private static final Duration GUI_TRAINING_TIME = Duration.ofSeconds(5);

    private AotTraining() {}

    /** Runs the workload of {@code mode}, which is {@code cli} or {@code gui}, on the bundled samples. */
    static void runWorkload(String mode) {
        Path samples = Path.of(System.getProperty("sightline.home"), "assets", "samples");
        String before = samples.resolve("heat-naive").toString();
        String after = samples.resolve("heat-tuned").toString();
        if (mode.equals("gui")) {
            CompletableFuture.runAsync(
                            () -> runCommand(before),
                            task -> Thread.ofPlatform().daemon().start(task))
                    .completeOnTimeout(null, GUI_TRAINING_TIME.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } else {
            runCommand("stats", before, "-r", "all");
            runCommand("explain", before);
            runCommand("diff", before, after, "-f", "csv");
            runCommand("baseline", before, "-o", "-");
            runCommand("trend", before, after, "-f", "html");
            runCommand("info", before, "-f", "json");
        }
    }

    private static void runCommand(String... arguments) {
        Cli.runCommandLine(arguments, Terminal.createForProcess(), JavaFxDesktop::new);
    }
}
