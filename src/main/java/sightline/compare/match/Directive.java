package sightline.compare.match;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.model.LaunchConfig;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;

/** A source line with OpenACC events, and the lines of its nested events: its loops and its end. */
final class Directive {
    /** The first of these kinds that a line has determines the type of the directive. */
    private static final List<OpenAccKind> DEFINING_KINDS = List.of(
            OpenAccKind.COMPUTE_CONSTRUCT,
            OpenAccKind.UPDATE,
            OpenAccKind.ENTER_DATA,
            OpenAccKind.EXIT_DATA,
            OpenAccKind.ENQUEUE_LAUNCH);

    /** These kinds depend on {@code async} clauses, or occur in whichever directive runs first. */
    private static final Set<OpenAccKind> IGNORED_KINDS = EnumSet.of(
            OpenAccKind.WAIT, OpenAccKind.IMPLICIT_WAIT, OpenAccKind.ALLOC, OpenAccKind.FREE, OpenAccKind.DEVICE_INIT);

    private final SourceLine line;
    private final Map<OpenAccSite, SiteStats> ownSites = new LinkedHashMap<>();
    private final List<Directive> inner = new ArrayList<>();

    private Directive(SourceLine line) {
        this.line = line;
    }

    /** Returns the directives of each function in source order. */
    static Map<SourceLine.Routine, List<Directive>> groupByRoutine(Map<OpenAccSite, SiteStats> sites) {
        Map<SourceLine, Directive> lines = new LinkedHashMap<>();
        sites.entrySet().stream()
                .filter(site -> SourceLine.isInUserSource(site.getKey()))
                .sorted(Comparator.comparingInt(site -> site.getKey().line()))
                .forEach(site -> lines.computeIfAbsent(SourceLine.fromSite(site.getKey()), Directive::new)
                        .ownSites
                        .put(site.getKey(), site.getValue()));
        Map<SourceLine.Routine, List<Directive>> routines = new LinkedHashMap<>();
        for (Directive directive : lines.values()) {
            directive
                    .findOuterLine()
                    .map(lines::get)
                    .map(outer -> outer.inner)
                    .orElseGet(() -> routines.computeIfAbsent(directive.line.routine(), _ -> new ArrayList<>()))
                    .add(directive);
        }
        return routines;
    }

    private Optional<SourceLine> findOuterLine() {
        return ownSites.values().stream().anyMatch(stats -> stats.outermost)
                ? Optional.empty()
                : ownSites.values().stream()
                        .flatMap(stats -> Stream.ofNullable(stats.enclosingSite))
                        .map(SourceLine::fromSite)
                        .filter(outer -> outer.routine().equals(line.routine()))
                        .findFirst();
    }

    SourceLine getLine() {
        return line;
    }

    List<Directive> getInnerDirectives() {
        return inner;
    }

    List<OpenAccSite> getOwnLaunches() {
        return ownSites.keySet().stream()
                .filter(site -> site.kind() == OpenAccKind.ENQUEUE_LAUNCH)
                .toList();
    }

    List<OpenAccSite> getAllLaunches() {
        return streamWithInner().flatMap(part -> part.getOwnLaunches().stream()).toList();
    }

    private Stream<Directive> streamWithInner() {
        return Stream.concat(Stream.of(this), inner.stream());
    }

    DirectiveFeatures computeFeatures() {
        Set<OpenAccKind> ownKinds =
                ownSites.keySet().stream().map(OpenAccSite::kind).collect(Collectors.toSet());
        OpenAccKind definingKind =
                DEFINING_KINDS.stream().filter(ownKinds::contains).findFirst().orElse(OpenAccKind.UNKNOWN);
        SiteStats busiest = ownSites.entrySet().stream()
                .filter(site ->
                        definingKind == OpenAccKind.UNKNOWN || site.getKey().kind() == definingKind)
                .map(Map.Entry::getValue)
                .max(Comparator.comparingLong(stats -> stats.callCount))
                .orElseThrow();
        Set<OpenAccKind> kinds = EnumSet.noneOf(OpenAccKind.class);
        Set<String> variables = new HashSet<>();
        Set<LaunchConfig> launchConfigs = new HashSet<>();
        long bytes = 0;
        long kernelTimeNs = 0;
        for (Map.Entry<OpenAccSite, SiteStats> entry : streamWithInner()
                .flatMap(part -> part.ownSites.entrySet().stream())
                .toList()) {
            OpenAccSite site = entry.getKey();
            if (!IGNORED_KINDS.contains(site.kind())) {
                kinds.add(site.kind());
                if (site.kind() != OpenAccKind.ENQUEUE_LAUNCH && !site.detail().isEmpty()) {
                    variables.add(site.detail());
                }
            }
            launchConfigs.addAll(entry.getValue().launchConfigs);
            bytes += entry.getValue().bytes;
            kernelTimeNs += entry.getValue().kernelTimeNs;
        }
        return new DirectiveFeatures(
                new DirectiveFeatures.Signature(
                        definingKind,
                        busiest.callCount / busiest.processCount,
                        kinds,
                        variables,
                        launchConfigs,
                        bytes / busiest.callCount),
                (double) kernelTimeNs / busiest.callCount);
    }
}
