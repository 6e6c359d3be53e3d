package sightline.cli;

import java.io.BufferedWriter;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import sightline.export.TextEscaper;
import sightline.util.Progress;

/**
 * The streams of the command line: {@code out} for results, and {@code err} for diagnostics.
 *
 * @param showsProgress whether {@code err} is a terminal
 * @param isQuiet whether {@code err} gets only errors
 */
public record Terminal(InputStream in, Writer out, PrintWriter err, int width, boolean showsProgress, boolean isQuiet) {
    /** The width for a pipe or a file. */
    public static final int DEFAULT_WIDTH = 160;

    private static final long PROGRESS_PERIOD_MILLIS = 250;

    /** Reads the terminal's size and which streams are terminals from system properties, which the launcher sets. */
    public static Terminal createForProcess() {
        Writer out = new BufferedWriter(new OutputStreamWriter(new StandardOutput(), StandardCharsets.UTF_8), 1 << 16);
        return new Terminal(
                System.in,
                Boolean.getBoolean("sightline.stdout.terminal") ? new ControlCharacterFilter(out) : out,
                new PrintWriter(new OutputStreamWriter(System.err, StandardCharsets.UTF_8), true),
                Integer.getInteger("sightline.columns", DEFAULT_WIDTH),
                Boolean.getBoolean("sightline.stderr.terminal"),
                false);
    }

    Terminal withQuietMode() {
        return new Terminal(in, out, err, width, false, true);
    }

    /** Prints a message that is no error. */
    void printNote(String message) {
        if (!isQuiet) {
            printError(message);
        }
    }

    void printError(String message) {
        err.println("sightline: " + TextEscaper.escapeForTerminal(message));
    }

    /** Runs {@code job}, shows its progress after a short delay, and erases that line at the end. */
    <T> T withProgress(Function<Progress, T> job) {
        Progress progress = new Progress();
        if (!showsProgress) {
            return job.apply(progress);
        }
        ProgressLine line = new ProgressLine(progress, err);
        java.util.Timer timer = new java.util.Timer(true);
        timer.schedule(line, 2 * PROGRESS_PERIOD_MILLIS, PROGRESS_PERIOD_MILLIS);
        try {
            return job.apply(progress);
        } finally {
            timer.cancel();
            line.eraseLine();
        }
    }
}
