package sightline.compare;

import java.util.List;
import java.util.Optional;
import sightline.compare.profile.RunSetup;
import sightline.report.Report;
import sightline.report.cuda.UnifiedMemoryReport;
import sightline.report.gpu.GpuMetricReport;
import sightline.report.registry.ReportRegistry;
import sightline.util.BadInputException;

/** Selects the reports that have totals to compare between runs. */
public final class ComparableReports {
    private ComparableReports() {}

    public static List<Report> getAllReports() {
        return ReportRegistry.getAllReports().stream()
                .filter(report -> findRejectionReason(report).isEmpty())
                .toList();
    }

    /** Returns the default summaries, or all, of the APIs that all runs recorded. */
    public static List<Report> selectReports(List<RunSetup> setups, boolean all) {
        return getAllReports().stream()
                .filter(report -> all || report.kind() == Report.Kind.MAIN_SUMMARY)
                .filter(report -> setups.stream()
                                        .map(setup -> report.isRecordedIn(setup.eventKinds()))
                                        .distinct()
                                        .count()
                                == 1
                        && setups.stream().allMatch(setup -> ReportRegistry.mayHaveRows(report, setup.eventKinds())))
                .toList();
    }

    public static void requireComparable(Report report) {
        findRejectionReason(report).ifPresent(reason -> {
            throw new BadInputException(report.name() + " cannot be compared: " + reason + ".");
        });
    }

    private static Optional<String> findRejectionReason(Report report) {
        if (report.equals(UnifiedMemoryReport.BY_ADDRESS)) {
            return Optional.of("its addresses differ between runs; use um_total_sum");
        }
        if (report.equals(GpuMetricReport.REPORT)) {
            return Optional.of("its means have no total, and a higher one is neither better nor worse");
        }
        return report.kind() == Report.Kind.EVENT_LIST
                ? Optional.of("it lists events, and has no totals")
                : Optional.empty();
    }
}
