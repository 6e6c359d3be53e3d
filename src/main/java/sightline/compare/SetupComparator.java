package sightline.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import sightline.compare.profile.RunSetup;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.model.Session;

/** Finds the differences between two runs in hardware, software versions, arguments and profiler options. */
final class SetupComparator {
    private static final int MAX_EXCERPT_LENGTH = 100;

    private SetupComparator() {}

    /** Never shows a program's arguments, which can hold secrets. */
    static List<Diagnostic> findDifferences(RunSetup before, RunSetup after) {
        List<Diagnostic> warnings = new ArrayList<>();
        BiConsumer<String, Function<RunSetup, String>> check =
                (subject, describe) -> compareTexts(subject, describe.apply(before), describe.apply(after))
                        .ifPresent(warnings::add);
        check.accept("GPUs", RunSetup::gpus);
        check.accept("drivers", RunSetup::drivers);
        check.accept("rank counts", RunSetup::formatRankCount);
        check.accept("programs", RunSetup::program);
        if (!before.program().isEmpty()
                && !after.program().isEmpty()
                && before.argumentChecksum() != after.argumentChecksum()) {
            warnings.add(DiagnosticCode.ARGUMENTS_DIFFER.create());
        }
        check.accept("profilers", RunSetup::profilers);
        for (Api api : Api.values()) {
            if (before.hasData(api) != after.hasData(api)) {
                warnings.add(ReportDiffer.diagnoseMissingApi(api, before.hasData(api)));
            }
        }
        boolean hasGraphsBefore = before.eventKinds().contains(EventKind.GRAPHS);
        if (hasGraphsBefore != after.eventKinds().contains(EventKind.GRAPHS)) {
            warnings.add(DiagnosticCode.GRAPHS_IN_ONE_RUN.create(hasGraphsBefore ? "before" : "after"));
        }
        return warnings;
    }

    /** Shows the arguments. */
    static Optional<Diagnostic> compareCommandLines(Run before, Run after) {
        return compareTexts(
                "command lines",
                getSession(before).formatCommandLine(),
                getSession(after).formatCommandLine());
    }

    /** Returns empty if the texts are equal, or if one is unknown. */
    private static Optional<Diagnostic> compareTexts(String subject, String before, String after) {
        if (before.isEmpty() || after.isEmpty() || before.equals(after)) {
            return Optional.empty();
        }
        int from = Math.max(0, Arrays.mismatch(before.toCharArray(), after.toCharArray()) - MAX_EXCERPT_LENGTH / 2);
        return Optional.of(
                DiagnosticCode.SETUP_DIFFERS.create(subject, createExcerpt(before, from), createExcerpt(after, from)));
    }

    private static Session getSession(Run run) {
        return run.recordings().getFirst().info().session();
    }

    private static String createExcerpt(String text, int from) {
        if (text.length() <= MAX_EXCERPT_LENGTH) {
            return text;
        }
        int to = Math.min(text.length(), from + MAX_EXCERPT_LENGTH);
        return (from > 0 ? "…" : "") + text.substring(from, to) + (to < text.length() ? "…" : "");
    }
}
