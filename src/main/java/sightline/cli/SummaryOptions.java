package sightline.cli;

import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import sightline.compare.ComparableReports;
import sightline.compare.Verdict;
import sightline.report.Report;
import sightline.report.registry.ReportRegistry;

/** The summaries of a command that compares runs. */
final class SummaryOptions {
    @Option(
            names = {"-r", "--report"},
            paramLabel = "NAME",
            split = ",",
            completionCandidates = Names.class,
            description =
                    "The summaries to compare, all for every one that has data, or verdict for the first tables alone.")
    private List<String> names = List.of();

    /** The completion candidates of {@code -r}. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(
                            Stream.of(ReportNames.ALL, Verdict.NAME),
                            ComparableReports.getAllReports().stream().map(Report::name))
                    .iterator();
        }
    }

    boolean selectsAll() {
        return names.contains(ReportNames.ALL);
    }

    /** Returns true if only the named tables are requested. */
    boolean isExplicit() {
        return !selectsAll() && !names.isEmpty();
    }

    /** Returns true if the command's own table {@code name} is requested, alone or with the others. */
    boolean includesOwnTable(String name) {
        return !isExplicit() || names.contains(Verdict.NAME) || names.contains(name);
    }

    /** Returns the reports that are named, without {@code ownTables}, which the command builds itself. */
    List<Report> findNamedReports(Predicate<String> ownTables) {
        return names.stream()
                .filter(name -> !name.equals(ReportNames.ALL) && !name.equals(Verdict.NAME) && !ownTables.test(name))
                .distinct()
                .map(ReportRegistry::getReport)
                .toList();
    }
}
