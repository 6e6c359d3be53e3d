package sightline.ui.widget;

import javafx.css.PseudoClass;
import javafx.scene.layout.Region;

/**
 * A bar on a track. A diverging bar starts at the center, and extends right for positive values and left for negative.
 */
public final class FractionBar extends Region {
    private final Region fill = Widgets.withStyle(new Region(), "fill");
    private final boolean diverging;
    private double fraction;

    public FractionBar(boolean diverging) {
        this.diverging = diverging;
        getStyleClass().add("share-bar");
        getChildren().add(fill);
    }

    /** The range is 0 to 1, or -1 to 1 for a diverging bar. */
    public void setFraction(double newFraction) {
        fraction = Math.max(diverging ? -1 : 0, Math.min(1, newFraction));
        fill.pseudoClassStateChanged(PseudoClass.getPseudoClass("more"), diverging && fraction > 0);
        fill.pseudoClassStateChanged(PseudoClass.getPseudoClass("less"), fraction < 0);
        requestLayout();
    }

    public double getFraction() {
        return fraction;
    }

    @Override
    protected void layoutChildren() {
        double origin = diverging ? snapPositionX(getWidth() / 2) : 0;
        double length = snapSizeX(Math.abs(fraction) * (getWidth() - origin));
        fill.resizeRelocate(fraction < 0 ? origin - length : origin, 0, length, getHeight());
    }
}
