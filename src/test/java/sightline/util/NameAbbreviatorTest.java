package sightline.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sightline.testing.CliRun;
import sightline.testing.SharedTraces;

class NameAbbreviatorTest {
    private static final List<String> WORDS = List.of("launch", "Impl", "solve", "flux", "View", "double");

    @Test
    void nameKeepsBothEndsIfItDiffersThere() {
        NameAbbreviator abbreviator = new NameAbbreviator(
                Stream.of("acc_enqueue_launch@solver.f90:138", "acc_enqueue_launch@solver.f90:139"));

        assertThat(abbreviator.abbreviateName("acc_enqueue_launch@solver.f90:138", 15))
                .isEqualTo("acc_enque…0:138");
    }

    @Test
    void nameKeepsWordsThatDifferInItsMiddle() {
        List<String> names = Stream.of(
                        "exchange(View)::[lambda 1]", "coulomb(View)::[lambda 1]", "coulomb(View)::[lambda 2]")
                .map(body -> "Impl::parallel_launch<ParallelFor<" + body + ", TeamPolicy<Cuda>, Cuda>>()")
                .toList();
        NameAbbreviator abbreviator = new NameAbbreviator(names.stream());

        assertThat(names.stream().map(name -> abbreviator.abbreviateName(name, 24)))
                .containsExactly("Impl::parallel…exchange…", "Impl::…coulomb…lambda 1…", "Impl::…coulomb…lambda 2…");
    }

    @Test
    void randomNamesFitAndStayDistinct() {
        Random random = new Random(18);
        for (int round = 0; round < 200; round++) {
            List<String> base =
                    random.ints(30, 0, WORDS.size()).mapToObj(WORDS::get).toList();
            List<String> names = IntStream.range(0, 4)
                    .mapToObj(variant -> {
                        List<String> words = new ArrayList<>(base);
                        words.set(random.nextInt(words.size()), "v" + variant);
                        return String.join("::", words);
                    })
                    .toList();
            NameAbbreviator abbreviator = new NameAbbreviator(names.stream());
            int maxLength = random.nextInt(1, 80);
            List<String> abbreviations = names.stream()
                    .map(name -> abbreviator.abbreviateName(name, maxLength))
                    .toList();

            assertThat(abbreviations).allMatch(text -> text.length() <= maxLength);
            assertThat(names.stream().map(name -> abbreviator.abbreviateName(name, 30)))
                    .doesNotHaveDuplicates();
        }
    }

    @Tag("shared")
    @Test
    void topKokkosKernelsPrintDifferently() {
        String text = CliRun.executeInTerminal(
                        100,
                        "stats",
                        SharedTraces.getFiles("kokkos-nukexc").getFirst(),
                        "-r",
                        "cuda_gpu_kern_sum",
                        "--top",
                        "4")
                .out();

        assertThat(text)
                .containsPattern("(?s)exact_exchange.*coulomb_sparse[^\\n]*2.*coulomb_sparse[^\\n]*1.*coulomb_overlap");
    }
}
