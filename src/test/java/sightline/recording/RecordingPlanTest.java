package sightline.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sightline.testing.CliRun;

class RecordingPlanTest {
    @TempDir
    Path directory;

    private List<String> createCommand(Map<String, String> environment, String... nsysOptions) {
        return RecordingPlan.createPlan(
                        Path.of("nsys"),
                        Optional.of(directory.resolve("50%")),
                        List.of(nsysOptions),
                        List.of("./absent", "-o", "x"),
                        environment)
                .command();
    }

    @Test
    void optionsOfNsysAndOfTheProgramPassThrough() {
        assertThat(CliRun.execute(
                                "profile",
                                "--dry-run",
                                "-s",
                                "none",
                                "-o",
                                "run",
                                "--duration=5",
                                "--",
                                "./a.out",
                                "-o",
                                "two words",
                                "--",
                                "--help")
                        .out())
                .isEqualTo(
                        "nsys profile --trace=cuda,openacc,nvtx --output=run.nsys-rep -s none --duration=5 ./a.out -o 'two words' -- --help\n");
        assertThat(CliRun.execute("profile", "./a.out").err()).contains("two dashes");
    }

    @Test
    void launcherAddsMpiAndAFileForEachRank() {
        assertThat(createCommand(Map.of("OMPI_COMM_WORLD_RANK", "3", "OMPI_COMM_WORLD_SIZE", "4")))
                .containsExactly(
                        "nsys",
                        "profile",
                        "--trace=cuda,openacc,nvtx,mpi",
                        "--mpi-impl=openmpi",
                        "--output=" + directory + "/50%%/rank3.nsys-rep",
                        "./absent",
                        "-o",
                        "x");
        assertThat(createCommand(Map.of("PMI_RANK", "0", "PMI_SIZE", "1", "MPI_LOCALRANKID", "0")))
                .contains("--mpi-impl=mpich");
        assertThat(createCommand(Map.of("OMPI_COMM_WORLD_RANK", "0", "OMPI_COMM_WORLD_SIZE", "4"), "-t", "cuda"))
                .noneMatch(word -> word.startsWith("--trace") || word.startsWith("--mpi-impl"));
        assertThat(RecordingPlan.createPlan(
                                Path.of("nsys"),
                                Optional.empty(),
                                List.of(),
                                List.of("bin/wrf"),
                                Map.of(
                                        "SLURM_PROCID",
                                        "1",
                                        "SLURM_STEP_NUM_TASKS",
                                        "2",
                                        "SLURM_JOB_ID",
                                        "77",
                                        "SLURM_STEP_ID",
                                        "0"))
                        .report())
                .isEqualTo(Path.of("wrf-77.0/rank1.nsys-rep"));
    }

    @Test
    void earlierRecordingIsKept() throws IOException {
        Files.createFile(directory.resolve("50%.sqlite"));
        assertThatThrownBy(() -> createCommand(Map.of())).hasMessageContaining("earlier recording");
        assertThat(createCommand(Map.of(), "--force-overwrite=true")).contains("--force-overwrite=true");
    }
}
