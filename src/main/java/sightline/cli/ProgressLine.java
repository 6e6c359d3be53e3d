package sightline.cli;

import java.io.PrintWriter;
import java.util.TimerTask;
import sightline.export.TextEscaper;
import sightline.util.Progress;

/** Periodically redraws the progress on one terminal line. */
final class ProgressLine extends TimerTask {
    private static final String ERASE_LINE = "\r\u001b[K";

    private final Progress progress;
    private final PrintWriter err;
    private boolean erased;

    ProgressLine(Progress progress, PrintWriter err) {
        this.progress = progress;
        this.err = err;
    }

    @Override
    public synchronized void run() {
        double fraction = progress.getFraction();
        if (!erased) {
            err.print(ERASE_LINE
                    + TextEscaper.escapeForTerminal(progress.getStage())
                    + (fraction < 0 ? "..." : " " + (int) (100 * fraction) + "%"));
            err.flush();
        }
    }

    synchronized void eraseLine() {
        erased = true;
        err.print(ERASE_LINE);
        err.flush();
    }
}
