package sightline;

import sightline.cli.Cli;
import sightline.cli.Terminal;
import sightline.importer.RunOpener;
import sightline.ui.JavaFxDesktop;

/** The entry point. It connects the command line to the GUI, which do not depend on each other. */
public final class Main {
    /** Replaces {@link Cli#CHECK_FAILED} under {@code packaging/launch}, where 1 means that the JVM did not start. */
    private static final int LAUNCHER_CHECK_FAILED = 101;

    private Main() {}

    public static void main(String[] arguments) {
        RunOpener.preloadDriver();
        String trainingMode = System.getProperty("sightline.training");
        if (trainingMode != null) {
            AotTraining.runWorkload(trainingMode);
            System.exit(Cli.SUCCESS);
        }
        Long launcherPid = Long.getLong("sightline.launcher.pid");
        if (launcherPid != null) {
            Thread.ofPlatform().daemon().start(() -> exitWithLauncher(launcherPid));
        }
        int status = Cli.runCommandLine(arguments, Terminal.createForProcess(), JavaFxDesktop::new);
        System.exit(status == Cli.CHECK_FAILED && launcherPid != null ? LAUNCHER_CHECK_FAILED : status);
    }

    /** The launcher cannot forward SIGKILL, so the JVM monitors it. */
    private static void exitWithLauncher(long launcherPid) {
        ProcessHandle.of(launcherPid).ifPresent(launcher -> {
            launcher.onExit().join();
            System.exit(Cli.INTERRUPTED);
        });
    }
}
