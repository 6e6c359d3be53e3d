package sightline.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.explain.rules.Finding;
import sightline.model.Run;
import sightline.report.info.RunInfoTables;
import sightline.testing.Cases;
import sightline.testing.SharedTraces;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

class CommunicationRulesTest {
    @TempDir
    private Path directory;

    private static List<Finding> findWorkingFindings(Run run) {
        return Explanation.explainRun(new AnalysisCache(run), Scope.ALL, new Progress()).findings().stream()
                .filter(finding -> !Set.of("start-up", "wind-down").contains(finding.ruleId()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "halo-staged-through-host|staged-messages|40 exchanges copy 30.0 MB|host_data use_device",
                "copies-inside-mpi|copies-inside-mpi|1,000 copies of 16 B|Pack the halo",
                "many-small-messages|small-messages|1,000 messages of 512 B|Aggregate",
                "ranks-share-one-gpu|shared-gpu|4 ranks share GPU 0, while 3 GPUs|acc_set_device_num",
                "nccl-waits-for-late-rank|nccl-late-rank|Rank 0 causes 100%|balance the work"
            })
    void caseHasItsOneFinding(String name, String ruleId, String evidence, String advice) {
        assertThat(findWorkingFindings(Traces.openRun(Cases.buildCase(name, directory))))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.ruleId()).isEqualTo(ruleId);
                    assertThat(finding.evidence()).contains(evidence);
                    assertThat(finding.advice()).contains(advice);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"io-server-rank", "polling-for-completion"})
    void harmlessPatternIsNoFinding(String name) {
        Run run = Traces.openRun(Cases.buildCase(name, directory));
        assertThat(findWorkingFindings(run)).isEmpty();
        assertThat((double) Traces.findRow(Traces.buildTable(run, "efficiency_sum"), "Load balance")
                        .getOrDefault("Value", 0.0))
                .isCloseTo(1, within(0.01));
    }

    @Tag("shared")
    @Test
    void migrationsInsideMpiAreNoThrashing() {
        List<Finding> findings = findWorkingFindings(SharedTraces.openRun("mpi-acc-f-cudaaware"));
        assertThat(findings.getFirst().evidence())
                .startsWith("440 of the 440 migrations to the host start inside MPI calls");
        assertThat(findings).noneMatch(finding -> finding.title().contains("thrashing"));
    }

    @ParameterizedTest
    @CsvSource({"MPI_Send,true", "MPI_Isend,false"})
    void nonBlockingCallsAreAdvisedOnlyWhereTheyAreNotUsed(String send, boolean isAdvised) {
        TraceBuilder trace = new TraceBuilder();
        for (long startNs = 1000; startNs < 100_000_000; startNs += 10_000_000) {
            trace.addCall("cudaLaunchKernel", startNs, startNs + 10)
                    .addKernel("solve", startNs + 20, startNs + 1_000_000)
                    .addMpi("OTHER", send, startNs + 1_000_000, startNs + 9_900_000);
        }
        assertThat(findWorkingFindings(Traces.openRun(trace.writeTo(directory.resolve("trace.sqlite")))))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.advice().contains("non-blocking")).isEqualTo(isAdvised));
    }

    @Tag("shared")
    @Test
    void findingOffThePathRanksLast() {
        List<Finding> findings = Explanation.explainRun(
                        new AnalysisCache(SharedTraces.openRun("nccl-2nodes")), Scope.ALL, new Progress())
                .findings();
        assertThat(findings.getLast().ruleId()).isEqualTo("profiler-overhead");
        assertThat(findings.getLast().pathNs()).isZero();
    }

    @Tag("shared")
    @Test
    void infoListsTheGpuOfEachRank() {
        assertThat(Traces.formatRows(
                        RunInfoTables.buildPlacementTable(SharedTraces.openRun("mpi-acc-f-p2p")),
                        "Ranks",
                        "Host",
                        "GPU"))
                .map(row -> row.replaceFirst(" \\(.*", ""))
                .containsExactly("0 node1 GPU 0", "1 node1 GPU 1", "2 node1 GPU 2", "3 node1 GPU 3");
        assertThat(Traces.formatRows(RunInfoTables.buildPlacementTable(Traces.openRun(Traces.HEAT_NAIVE)), "Ranks"))
                .containsExactly("0-3");
    }
}
