package sightline.cli;

import java.util.Iterator;
import java.util.stream.Stream;
import sightline.report.Report;
import sightline.report.registry.ReportRegistry;

/** The completion candidates of {@code -r}. */
final class ReportNames implements Iterable<String> {
    static final String ALL = "all";

    @Override
    public Iterator<String> iterator() {
        return Stream.concat(
                        Stream.of(ALL), ReportRegistry.getAllReports().stream().map(Report::name))
                .iterator();
    }
}
