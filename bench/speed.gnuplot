# Draws the file "bars", whose lines have a label, a ratio, its target and a colour.
set datafile separator tab
stats "bars" using 2 nooutput
set terminal svg size 860, 90 + 20 * STATS_records font "sans-serif,12" noenhanced background "white"
set title "Rondo's cost divided by the peer's. Left of 1 is better; a tick marks the target."
set logscale x
set xrange [0.015:5]
set xtics (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 4) nomirror
set yrange [STATS_records - 0.4:-0.6]
set ytics nomirror scale 0
set grid xtics linetype 1 linecolor "#dddddd"
set border 1
set style fill solid noborder
unset key
plot "bars" using 2:0:(1):2:($0 - 0.3):($0 + 0.3):4:yticlabels(1) with boxxyerror linecolor rgb variable, \
     "bars" using 3:($0 - 0.42):(0):(0.84) with vectors nohead linewidth 2 linecolor "black"
