package sightline.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowHierarchyTest {
    private static final TreePath STEP = new TreePath(null, "step");
    private static final List<Row> ROWS = Stream.of(
                    STEP, new TreePath(STEP, "halo"), new TreePath(STEP, "solve"), new TreePath(null, "output"))
            .map(path -> Row.fromCells(path.formatPath()).withKey(path))
            .toList();

    private static List<String> getTexts(List<Row> rows) {
        return rows.stream().map(row -> row.getText(0)).toList();
    }

    @Test
    void sortingOrdersSiblingsAndCollapsingHidesDescendants() {
        RowHierarchy reversed = new RowHierarchy(ROWS, ROWS.reversed());
        assertThat(getTexts(reversed.listRows(Set.of()))).containsExactly("output", "step", "step/solve", "step/halo");
        assertThat(getTexts(reversed.listRows(Set.of(STEP)))).containsExactly("output", "step");
    }

    @Test
    void matchKeepsItsAncestors() {
        RowHierarchy filtered = new RowHierarchy(ROWS, List.of(ROWS.get(2)));
        assertThat(getTexts(filtered.listRows(Set.of()))).containsExactly("step", "step/solve");
        assertThat(filtered.isSelected(STEP)).isFalse();
    }

    @Test
    void onlyRowsBelowTheirParentAreIndented() {
        assertThat(getTexts(TreePath.indentNames(ROWS, 0))).containsExactly("step", "  halo", "  solve", "output");
        assertThat(getTexts(TreePath.indentNames(ROWS.reversed(), 0)))
                .containsExactly("output", "step/solve", "step/halo", "step");
    }
}
