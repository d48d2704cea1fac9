# Geometry, statistics, counting and probability.
lists:
  polygon sides: pentagon; 5 | hexagon; 6 | octagon; 8 | decagon; 10 | nonagon; 9
  ball balls: ball; balls | marble; marbles | counter; counters | bead; beads | sock; socks | candy; candies | chip; chips
  bag: bag | urn | jar | box | bowl
  suit: heart | spade | club | diamond
  rank: king | queen | jack | ace | seven | ten
  deck: a standard deck | a deck of 52 cards | a well-shuffled deck | a standard 52-card deck
  face: heads | tails
  mean: mean | average
geometry:
  rectangle:
    weight: 5
    grade: decimal
    let: L=5..60|4.5..15:0.5 W=2..L-1
    ask: |
      [What is|Find] [its|the] area? => L*W
      [What is|Find] [its|the] perimeter? => 2*(L+W)
      What is the distance around it? => 2*(L+W)
      Find the area and the perimeter. => x=L*W;y=2*(L+W)
    say: |
      A rectangle is {L} {len} long and {W} {len} wide.
      A rectangular {plot} measures {L} {long} by {W} {long}.
      ^The length of a rectangle is {L} {len}. Its width is {W} {len}.
      [What is the area|Find the area|Area] of a {L} by {W} rectangle? => L*W
      How many {long} of fence go around a {plot} {L} {long} long and {W} {long} wide? => 2*(L+W)
  square-measures:
    weight: 2
    let: S=3..40
    ask: |
      [What is|Find] its area? => S^2
      [What is|Find] its perimeter? => 4*S
    say: |
      A square has sides of {S} {len}.
      Each side of a square {plot} is {S} {long} long.
      A square tile is {S} cm wide.
      Find the area of a square with side {S}. => S^2
  square-back:
    weight: 2
    let: s=3..25 P=4*s A=s^2
    say: |
      The perimeter of a square is {P} {len}. How long is each side? => 4*x=P
      A square has an area of {A} square {len}. Find the length of a side. => sqrt(A)
      It takes {P} {long} of fence to enclose a square {plot}. What is its area? => 4*a=P;x=a^2
      What is the perimeter of a square whose area is {A}? => 4*sqrt(A)
  rectangle-missing-side:
    weight: 3
    let: L=6..40 w=2..L-1 A=L*w P=2*(L+w)
    say: |
      A rectangle has an area of {A} square {len} and a length of {L} {len}. What is its width? => L*x=A
      The perimeter of a rectangle is {P} {len}. Its length is {L} {len}. Find the width. => 2*(L+x)=P
      A rectangular {plot} is {L} {long} long and covers {A} square {long}. What is its perimeter? => L*a=A;x=2*(L+a)
      A frame with a perimeter of {P} cm has one side of {L} cm. What area does it enclose? => 2*(L+a)=P;x=L*a
  perimeter-longer:
    weight: 4
    let: w=3..50 D=2..25 P=4*w+2*D
    eq: a=b+D;2*(a+b)=P
    ask: &sides |
      [Find|What is] the width? => b
      [Find|What is] the length? => a
      [Find the dimensions.|Find the length and the width.|What are its dimensions?] => a b
      [Find its length and width.|What are the dimensions?] => a b
      What is its area? => a*b
    say: |
      ^The length of a rectangle is {D} {len} more than its width. ^The perimeter is {P} {len}.
      A rectangular {plot} is {D} {long} longer than it is wide, and {P} {long} of fence surround it.
      The perimeter of a rectangle is {P}. Its length exceeds its width by {D}.
      The width of a rectangle is {D} {len} less than its length, and the perimeter is {P} {len}. Find both sides. => y=x-D;2*(x+y)=P
  perimeter-times:
    weight: 3
    let: w=3..40 P=2*(w+<times>*w)
    eq: a=<times>*b;2*(a+b)=P
    ask: *sides
    say: |
      A rectangle is <times> as long as it is wide. ^Its perimeter is {P} {len}.
      The perimeter of a rectangular {plot} is {P} {long}. The length is <times> the width.
      {name} bends {P} cm of wire into a rectangle whose length is <times> its width.
      The length of a pool is <times> its width, and the distance around it is {P} {long}.
  perimeter-linear:
    weight: 4
    let: b=4..40 a=<than> a>b P=2*(a+b)
    eq: a=<than>;2*(a+b)=P
    ask: *sides
    say: |
      The length of a rectangle is <than> its width. ^The perimeter is {P} {len}.
      A rectangular {plot} has a perimeter of {P} {long}. Its length is <than> the width.
      A rectangle whose length is <than> its width has a perimeter of {P}.
      {name} uses {P} {long} of fencing for a rectangular pen. The length, in {long}, is <than> the width.
  perimeter-ratio:
    like: perimeter-times
    let: K={ratio_b} L={ratio_a} m=2..15 P=2*(K+L)*m
    eq: a=K*c;b=L*c;2*(a+b)=P
    ask: *sides
    say: |
      The length and width of a rectangle are in the ratio {K}:{L}. The perimeter is {P} {len}.
      A {plot} has a perimeter of {P} {long}, and the ratio of its length to its width is {K} to {L}.
      A rectangle with perimeter {P} has sides in the ratio {K}:{L}.
      A flag is {K} units long for every {L} units of width. Its edge measures {P} cm all round.
  cover-cost:
    weight: 2
    grade: decimal
    let: L=5..30 W=3..L-1 R$=2..25|1.5..8:0.25
    say: |
      A room is {L} {long} by {W} {long}. Carpet costs {R} per square {one_long}. What does it cost to carpet the room? => L*W*R
      Fencing costs {R} per {one_long}. Find the cost of fencing a {plot} {L} {long} long and {W} {long} wide. => 2*(L+W)*R
      At {R} a square meter, how much is turf for a lawn of {L} m by {W} m? => L*W*R
      {name} puts trim costing {R} a foot around a ceiling that is {L} feet by {W} feet. What does {he} pay? => 2*(L+W)*R
  tiles:
    let: S=2..5 p=3..12 q=2..9 L=S*p W=S*q
    eq: x=L*W/S^2
    say: |
      How many square tiles of side {S} inches cover a board {L} inches by {W} inches?
      A sheet {L} cm long and {W} cm wide is cut into squares with sides of {S} cm. How many squares are there?
      A patio is {L} ft by {W} ft. Each square slab is {S} ft on a side. How many slabs are needed?
      A field of {L} m by {W} m is divided into square plots {S} m wide. Find the number of plots.
  area-left:
    let: L=12..40 W=8..L-1 A=2..7 B=2..6 D=1..3
    say: |
      A wall {L} ft by {W} ft has a window {A} ft by {B} ft. What area is left to paint? => L*W-A*B
      A square of side {A} cm is cut from a {L} cm by {W} cm card. Find the remaining area. => L*W-A^2
      A lawn {L} m by {W} m has a path {D} m wide all around the outside. What is the area of the path? => (L+2*D)*(W+2*D)-L*W
      An L-shaped floor is made of a {L} by {W} rectangle and a {A} by {B} rectangle. What is its area? => L*W+A*B
  triangle-area:
    weight: 3
    grade: decimal
    let: B=3..30 H=2..24 A.=B*H/2
    eq: x=B*H/2
    say: |
      [Find|What is] the area of a triangle with base {B} {len} and height {H} {len}?
      ^A triangular sail has a base of {B} {long}. It is {H} {long} high. What is its area?
      The legs of a right triangle are {B} and {H}. Find its area.
      A triangle has an area of {A} and a base of {B}. What is its height? => B*x/2=A
  parallelogram-trapezoid:
    weight: 2
    grade: decimal
    let: A=3..15 B=A+1..30 H=2..16
    say: |
      Find the area of a parallelogram with base {B} {len} and height {H} {len}. => B*H
      A trapezoid has bases of {A} and {B} {len} and a height of {H} {len}. What is its area? => (A+B)*H/2
      The parallel sides of a trapezium are {A} cm and {B} cm, and they are {H} cm apart. Find its area. => (A+B)*H/2
      The diagonals of a rhombus measure {A} and {B}. What is its area? => A*B/2
  polygon-perimeter:
    weight: 2
    let: A=5..25 B=5..25 D=abs(A-B)+2..A+B-2 P=A+B+D Q=A*{sides}
    say: |
      A triangle has sides of {A}, {B} and {D} {len}. What is its perimeter? => A+B+D
      The perimeter of a triangle is {P} {len}. Two sides are {A} and {B} {len}. Find the third. => A+B+x=P
      Each side of a regular {polygon} is {A} {len}. Find the perimeter. => {sides}*A
      A regular {polygon} has a perimeter of {Q} {len}. How long is a side? => {sides}*x=Q
      What is the perimeter of an equilateral triangle with sides of {A} {len}? => 3*A
  triangle-sides:
    weight: 2
    let: s=6..30 D=2..5 E=D+1..9 P=3*s+2*D Q=3*s+D+E
    say: |
      The equal sides of an isosceles triangle are each {D} {len} longer than the base. The perimeter is {P} {len}. Find the base. => x+2*(x+D)=P
      A triangle has a perimeter of {Q}. The second side is {D} longer than the first, and the third is {E} longer than the first. Find the three sides. => x+y+z=Q;y=x+D;z=x+E
      Two sides of a triangle are {D} and {E} {len} longer than the shortest side. The perimeter is {Q} {len}. How long is the shortest side? => x+(x+D)+(x+E)=Q
      An isosceles triangle has a perimeter of {P} {len} and a base of {D} {len}. How long is each of the equal sides? => 2*x+D=P
    grade: decimal
  circle:
    weight: 3
    grade: positive
    let: R=2..25
    ask: |
      [What is|Find] its area? => pi*R^2
      [What is|Find] its circumference? => 2*pi*R
      Using 3.14 for [pi|π], find its area. => 3.14*R^2
      What is its circumference, taking π as 3.14? => 2*3.14*R
    say: |
      A circle has a radius of {R} {len}.
      The radius of a round pond is {R} {long}.
      A circular rug measures {R} feet from its center to its edge.
      [Area|Find the area] of a circle with radius {R} => pi*R^2
  circle-diameter:
    weight: 2
    grade: positive
    let: D=4..40:2
    ask: |
      What is its area? => pi*(D/2)^2
      Find its circumference. => pi*D
      Find the circumference, using 3.14 for pi. => 3.14*D
      What is its radius? => D/2
    say: |
      A circle has a diameter of {D} {len}.
      A round table is {D} inches across.
      The diameter of a wheel is {D} cm.
      A pizza measures {D} inches in diameter.
  box-volume:
    weight: 3
    let: L=4..25 W=2..L-1 H=2..15 V=L*W*H
    eq: x=L*W*H
    say: |
      [Find|What is] the volume of a box {L} {len} long, {W} {len} wide and {H} {len} high?
      A tank measures {L} by {W} by {H} feet. How many cubic feet does it hold?
      A [rectangular prism|cuboid] has length {L}, width {W} and height {H}. Find its volume.
      A box with a volume of {V} cubic cm is {L} cm long and {W} cm wide. How high is it? => L*W*x=V
  surface-area:
    let: L=4..20 W=2..L-1 H=2..12
    eq: x=2*(L*W+L*H+W*H)
    say: |
      Find the surface area of a box that is {L} by {W} by {H} {len}.
      How many square inches of paper cover a gift {L} inches long, {W} inches wide and {H} inches tall?
      A cuboid has edges of {L}, {W} and {H}. What is its total surface area?
      A room is {L} ft long, {W} ft wide and {H} ft high. What is the area of its four walls? => 2*(L+W)*H
  cube:
    let: S=2..15 V=S^3
    say: |
      What is the volume of a cube with edges of {S} {len}? => S^3
      Each edge of a cube is {S} {len}. Find its surface area. => 6*S^2
      A cube has a volume of {V} cubic cm. How long is an edge? => V^(1/3)
      How much wire makes the frame of a cube with edges of {S} cm? => 12*S
  round-solids:
    grade: positive
    let: R=2..12 H=3..20
    say: |
      Find the volume of a cylinder with radius {R} {len} and height {H} {len}. => pi*R^2*H
      A can is {H} cm tall with a radius of {R} cm. Using 3.14 for pi, what is its volume? => 3.14*R^2*H
      A cone has a radius of {R} and a height of {H}. What is its volume? => pi*R^2*H/3
      What is the volume of a sphere of radius {R}? => (4/3)*pi*R^3
  hypotenuse:
    weight: 2
    with: &triples leg_a leg_b hyp = 3; 4; 5 | 5; 12; 13 | 8; 15; 17 | 7; 24; 25 | 4; 3; 5
    let: m=1..5 A=m*{leg_a} B=m*{leg_b}
    eq: x=sqrt(A^2+B^2)
    say: |
      The legs of a right triangle are {A} and {B} {len}. How long is the hypotenuse?
      {name} walks {A} km north and then {B} km east. How far is {he} from the start in a straight line?
      Find the diagonal of a rectangle {A} {len} by {B} {len}.
      A wire runs from the top of a {A} ft pole to a point {B} ft from its base. How long is the wire?
  missing-leg:
    with: *triples
    let: m=1..5 A=m*{leg_a} H=m*{hyp}
    eq: x=sqrt(H^2-A^2)
    say: |
      A right triangle has a hypotenuse of {H} and one leg of {A}. Find the other leg.
      A ladder {H} feet long leans on a wall with its foot {A} feet away. How high does it reach?
      A screen has a diagonal of {H} inches and a height of {A} inches. How wide is it?
      A kite on a {H} m string is right above a spot {A} m away. How high is the kite?
  third-angle:
    weight: 2
    let: A=20..85 B=20..85
    eq: A+B+x=180
    say: |
      Two angles of a triangle are {A}° and {B}°. [What is|Find] the third angle?
      In triangle ABC, angle A is {A} degrees and angle B is {B} degrees. Find angle C.
      One acute angle of a right triangle measures {A} degrees. What is the other? => A+90+x=180
      Three angles on a straight line are {A}°, {B}° and x. Find x.
  isosceles-angles:
    let: A=20..140:2 B=25..85
    say: |
      The vertex angle of an isosceles triangle is {A}°. Find the size of a base angle. => A+2*x=180
      Each base angle of an isosceles triangle is {B} degrees. What is the third angle? => 2*B+x=180
      A triangle has two equal angles and a third of {A} degrees. How large is one of the equal angles? => 2*x+A=180
      Two angles of a triangle both measure {B}°. Find the remaining one. => 2*B+x=180
  complement:
    weight: 2
    with: &angles partner related total = complement; complementary; 90 | supplement; supplementary; 180
    let: A=5..{total}-5
    eq: A+x={total}
    say: |
      [What is|Find] the {partner} of an angle of {A} degrees?
      Two angles are {related}. One is {A}°. How large is the other?
      An angle measures {A}°. What is its {partner}?
      Angle P is {A} degrees and is {related} to angle Q. Find angle Q.
  angle-pair:
    weight: 3
    with: *angles
    let: D=4..60:2
    eq: a+b={total};a=b+D
    ask: &angle_pair |
      [Find both angles.|What are their measures?] => a b
      Find the smaller angle. => b
      What is the larger angle? => a
    say: |
      Two angles are {related}. One is {D} degrees more than the other.
      The larger of two {related} angles exceeds the smaller by {D}°.
      One of two {related} angles is {D}° greater than the other.
      An angle is {D} degrees more than its {partner}. Find the angle. => a
  angle-pair-linear:
    weight: 2
    with: *angles
    let: K=2..5 b=10..{total}/(K+1) D={total}-(K+1)*b
    eq: a+b={total};a=K*b+D
    ask: *angle_pair
    say: |
      Two angles are {related}, and one is {D} degrees more than {K} times the other.
      The larger of two {related} angles measures {D}° more than {K} times the smaller.
      The {partner} of an angle is {D} degrees more than {K} times the angle. Find the angle. => b
      An angle is <times> as large as its {partner}. What is the angle? => x+a={total};x=<times>*a
    grade: decimal
  triangle-angles-related:
    weight: 2
    let: s=12..40 D=180-2*s-<times>*s D<70
    eq: a+b+c=180;b=<times>*a;c=a+D
    ask: |
      Find all three angles. => a b c
      What is the first angle? => a
      How large is the third angle? => c
    say: |
      The second angle of a triangle is <times> the first. The third is {D} degrees more than the first.
      In a triangle, the third angle exceeds the first by {D}°, and the second is <times> as large as the first.
      A triangular garden has a second angle <times> its first and a third angle {D} degrees greater than its first.
      In triangle ABC, angle B is <times> angle A, and angle C is {D}° more than angle A. Find angle B. => b
  triangle-angles-ratio:
    let: K=1..4 L=K+1..6 M=L+1..9 m=180/(K+L+M)
    eq: a=K*d;b=L*d;c=M*d;a+b+c=180
    ask: |
      Find the angles. => a b c
      What is the largest angle? => c
      Find the smallest angle. => a
    say: |
      The angles of a triangle are in the ratio {K}:{L}:{M}.
      A triangle has angles in the ratio {K} to {L} to {M}.
      The ratio of the three angles of a triangle is {K} : {L} : {M}.
      A straight angle is split into three angles in the ratio {K}:{L}:{M}.
  polygon-angles:
    grade: decimal
    let: A=60..120 B=60..120 D=60..110 N=5|6|8|9|10|12|15|18|20
    say: |
      Three angles of a quadrilateral are {A}°, {B}° and {D}°. Find the fourth. => A+B+D+x=360
      What is the sum of the interior angles of a polygon with {N} sides? => (N-2)*180
      Find the size of each interior angle of a regular {polygon}. => ({sides}-2)*180/{sides}
      How large is each exterior angle of a regular polygon with {N} sides? => 360/N
statistics:
  mean-list:
    weight: 4
    grade: positive
    let: A=2..99 B=2..99 D=2..99 E=2..99 F=2..99
    say: |
      [What is|Find] the {mean} of {A}, {B} and {D}? => (A+B+D)/3
      [What is|Find|Calculate] the {mean} of {A}, {B}, {D}, {E}[,| and] {F}? => (A+B+D+E+F)/5
      {name} scored {A}, {B}, {D} and {E} points in four games. What is {his} {mean} score? => (A+B+D+E)/4
      A {shop} sold {A}, {B}, {D}, {E} and {F} {items} on five days. Find the {mean} number per day. => (A+B+D+E+F)/5
      What is the {mean} of {A} and {B}? => (A+B)/2
  data-summary:
    weight: 4
    grade: positive
    let: A=10..60 B=10..60 D=10..60 E=10..60 F=10..60
    ask: |
      [What is|Find] the median? => median(A,B,D,E,F)
      [What is|Find] the range? => max(A,B,D,E,F)-min(A,B,D,E,F)
      [What is|Find] the mean? => (A+B+D+E+F)/5
    say: |
      A data set consists of {A}, {B}, {D}, {E} and {F}.
      Five plants are {A}, {B}, {D}, {E} and {F} cm tall.
      The ages of five people are {A}, {B}, {D}, {E}, {F}.
      {name} recorded these scores: {A}, {B}, {D}, {E}, {F}.
  median:
    weight: 2
    grade: positive
    let: A=1..99 B=1..99 D=1..99 E=1..99 F=1..99 G=1..99 H=1..99
    say: |
      [Find|What is] the median of {A}, {B}, {D}, {E}, {F}, {G}? => median(A,B,D,E,F,G)
      median of {A}, {B}, {D}, {E}, {F}, {G}, {H} => median(A,B,D,E,F,G,H)
      Four parcels weigh {A}, {B}, {D} and {E} ounces. What is the median weight? => median(A,B,D,E)
      What is the middle value of {A}, {B} and {D}? => median(A,B,D)
  extremes:
    let: A=10..999 B=10..999 D=10..999 E=10..999
    say: |
      Which is the largest of {A}, {B}, {D} and {E}? => max(A,B,D,E)
      What is the smallest number among {A}, {B} and {D}? => min(A,B,D)
      Find the range of {A}, {B}, {D}, {E}. => max(A,B,D,E)-min(A,B,D,E)
      Four {goods} cost ${A}, ${B}, ${D} and ${E}. How much more is the dearest than the cheapest? => max(A,B,D,E)-min(A,B,D,E)
  score-needed:
    weight: 3
    let: A=65..98 B=65..98 D=65..98 M=75..90 s=4*M-A-B-D s<101
    eq: (A+B+D+x)/4=M
    say: |
      {name} scored {A}, {B} and {D} on three tests. What must {he} score on the fourth to average {M}?
      The {mean} of four numbers is {M}. Three of them are {A}, {B} and {D}. Find the fourth.
      The {mean} of {A}, {B}, {D} and x is {M}. What is x?
      After two games of {A} and {B} points, how many points does {name} need in the third for an average of {M}? => (A+B+x)/3=M
  total-from-mean:
    let: N=4..30 M=5..90 T=N*M
    say: |
      The {mean} of {N} numbers is {M}. What is their sum? => N*M
      {N} boxes have a {mean} weight of {M} kg. Find the total weight. => N*M
      {name} scored {T} points in {N} games. What was {his} average per game? => T/N
      Some numbers have a sum of {T} and a mean of {M}. How many numbers are there? => T/M
  mean-after-adding:
    weight: 2
    grade: decimal
    let: N=3..9 M=20..80 K=M+1..M+4 V=K*(N+1)-M*N
    say: |
      The {mean} of {N} numbers is {M}. When one more is added, the {mean} becomes {K}. What number was added? => (N*M+x)/(N+1)=K
      {name} averages {M} points over {N} games and then scores {V}. What is {his} new average? => (N*M+V)/(N+1)
      {N} people weigh {M} kg on average. Another joins, and the average rises to {K} kg. How heavy is the newcomer? => (N*M+x)/(N+1)=K
      After {N} tests {name}'s mean is {M}. What does {he} need on the next test to lift it to {K}? => (N*M+x)/(N+1)=K
  mean-after-removing:
    like: mean-after-adding
    let: N=4..10 M=20..70 K=M-4..M+2 K!=M V=N*M-(N-1)*K
    eq: (N*M-x)/(N-1)=K
    say: |
      The {mean} of {N} numbers is {M}. One is removed, and the {mean} of the rest is {K}. Which number was removed?
      {N} people have an average age of {M}. When one leaves, the average is {K}. How old is the one who left?
      Dropping one of {N} scores changes their mean from {M} to {K}. Find the dropped score.
      {N} numbers average {M}. If {V} is taken out, what is the average of the others? => (N*M-V)/(N-1)
  weighted-mean:
    weight: 2
    grade: decimal
    let: N=5..30:5 M=5..30:5 A=55..95 B=55..95 r$=(N*A+M*B)/(N+M) P%=20..40:10 Q%=100-100*P
    eq: x=(N*A+M*B)/(N+M)
    say: |
      One class of {N} students averaged {A} on a test, and another of {M} averaged {B}. What is the overall average?
      The mean of {N} numbers is {A} and the mean of {M} others is {B}. Find the mean of all of them.
      {N} boxes weigh {A} kg each and {M} boxes weigh {B} kg each. What is the average weight?
      Homework counts {P} of a grade and the exam {Q}. {name} has {A} for homework and {B} on the exam. What is {his} grade? => P*A+Q*B
counting:
  choices-two:
    weight: 2
    let: A=2..12 B=2..9
    eq: x=A*B
    say: |
      {name} has {A} shirts and {B} pairs of pants. How many different outfits can {he} make?
      A cafe offers {A} fillings and {B} kinds of bread. How many sandwiches with one of each are possible?
      There are {A} roads from one town to a second and {B} from the second to a third. How many routes lead from the first to the third?
      {ways} one boy and one girl be chosen from {A} boys and {B} girls?
  choices-three:
    let: A=2..8 B=2..9 D=2..6
    eq: x=A*B*D
    say: |
      A menu has {A} starters, {B} main courses and {D} desserts. How many three-course meals are possible?
      A car comes in {A} models, {B} colors and {D} engine sizes. How many versions are there?
      {ways} {name} pick one of {A} hats, one of {B} scarves and one of {D} coats?
      An ice cream is one of {B} flavors with one of {A} toppings in one of {D} cones. Count the possible ice creams. => B*A*D
  arrange-all:
    weight: 2
    let: N=3..10
    eq: x=N!
    say: |
      {ways} {N} different books be arranged on a shelf?
      {N} people line up for a photo. How many orders are possible?
      How many arrangements are there of {N} distinct letters?
      {ways} {N} people sit around a round table, if rotations count as the same? => (N-1)!
  choose:
    weight: 3
    let: N=5..20 K=2..5 K<N
    eq: x=C(N,K)
    say: |
      {ways} a committee of {K} be chosen from {N} people?
      {name} picks {K} of {N} different [toppings|books|games]. How many selections are possible?
      [What is|Calculate] {N} choose {K}?
      A coach has {N} players. How many different groups of {K} can be formed?
  permute:
    weight: 2
    let: N=5..15 K=2..4
    eq: x=P(N,K)
    say: |
      {ways} gold, silver and bronze go to {N} runners? => P(N,3)
      A club of {N} members elects a president and a secretary, who must be different people. How many results are possible? => P(N,2)
      {ways} {K} of {N} different pictures be hung in a row?
      How many codes of {K} letters can be made from {N} different letters if none is repeated?
  handshakes:
    weight: 2
    let: N=4..30
    eq: x=C(N,2)
    say: |
      {N} people all shake hands with each other once. How many handshakes are there?
      In a {sport} league of {N} teams, each plays every other once. How many games are played?
      How many line segments join {N} points on a circle in pairs?
      How many different pairs can be made from {N} {kids}?
  codes:
    weight: 2
    let: N=2..6 K=3..6 M=2..3
    say: |
      How many PINs of {N} digits are there if digits may repeat? => 10^N
      A test has {N} questions with {K} options each. {ways} it be filled in? => K^N
      A coin is tossed {N} times. How many sequences of heads and tails are possible? => 2^N
      A plate has {M} letters followed by {N} digits, with repeats allowed. How many plates are possible? => 26^M*10^N
  choose-two-groups:
    let: A=4..10 B=4..10 K=2..3 L=2..3
    eq: x=C(A,K)*C(B,L)
    say: |
      {ways} {K} men and {L} women be chosen from {A} men and {B} women?
      A team needs {K} of {A} defenders and {L} of {B} forwards. How many teams are possible?
      {name} picks {K} novels out of {A} and {L} comics out of {B}. How many choices does {he} have?
      An exam has {A} questions in part one and {B} in part two. A student answers {K} from the first and {L} from the second. How many selections are there?
  overlap:
    weight: 2
    let: D=2..12 A=D+3..30 B=D+3..30 E=2..10 U=A+B-D T=U+E
    say: |
      In a class, {A} play {sport}, {B} play {sport2} and {D} play both. How many play at least one of the two? => A+B-D
      Of {T} people, {A} like tea, {B} like coffee and {D} like both. How many like neither? => T-(A+B-D)
      Each of {U} students takes French or Spanish. {A} take French and {B} take Spanish. How many take both? => A+B-x=U
      {A} families have a dog and {B} have a cat. {D} have both. How many have a dog but no cat? => A-D
probability:
  draw-one-of-two:
    weight: 3
    grade: positive
    let: A=2..15 B=2..15
    ask: |
      {prob} of [drawing|picking|getting] a {color} {ball} at random? => A/(A+B)
      {prob} that a {ball} taken at random is {color2}? => B/(A+B)
    say: &urn_two |
      A {bag} contains {A} {color} {balls} and {B} {color2} {balls}.
      There are {A} {color} and {B} {color2} {balls} in a {bag}.
      {name} puts {B} {color2} {balls} and {A} {color} ones into a {bag}.
      {A} {color} {balls} are mixed with {B} {color2} {balls}.
  draw-one-of-three:
    weight: 4
    grade: positive
    let: A=2..12 B=2..12 D=2..12
    ask: |
      One is [drawn|picked] at random. {prob} that it is {color}? => A/(A+B+D)
      {prob} of picking a {color3} {ball}? => D/(A+B+D)
      {prob} that a random {ball} is not {color2}? => (A+D)/(A+B+D)
      {prob} of drawing a {color} or a {color2} {ball}? => (A+B)/(A+B+D)
    say: &urn_three |
      A {bag} holds {A} {color}, {B} {color2} and {D} {color3} {balls}.
      In a {bag} there are {A} {color} {balls}, {B} {color2} {balls} and {D} {color3} {balls}.
      {name} has a {bag} with {A} {color} {balls}, {B} {color2} ones and {D} {color3} ones.
      The {balls} in a {bag} come in three colors: {A} {color}, {B} {color2}, {D} {color3}.
  draw-two-without:
    weight: 4
    grade: positive
    let: A=3..12 B=2..12
    ask: |
      Two are drawn without replacement. {prob} that both are {color}? => C(A,2)/C(A+B,2)
      {prob} that two {balls} taken together are both {color2}? => C(B,2)/C(A+B,2)
      If two are picked without replacement, {prob} of getting one of each color? => A*B/C(A+B,2)
      Two are drawn in turn and not put back. {prob} that the first is {color} and the second {color2}? => A/(A+B)*B/(A+B-1)
      Two are drawn at once. {prob} that they have the same color? => (C(A,2)+C(B,2))/C(A+B,2)
    say: *urn_two
  draw-two-with:
    weight: 2
    grade: positive
    let: A=2..12 B=2..12
    ask: |
      Two are drawn with replacement. {prob} that both are {color}? => (A/(A+B))^2
      One is drawn and put back, and then another is drawn. {prob} of {color} followed by {color2}? => A/(A+B)*B/(A+B)
      {prob} of three {color2} {balls} in three draws with replacement? => (B/(A+B))^3
    say: *urn_two
  draw-several:
    weight: 2
    grade: positive
    let: A=4..10 B=4..10 N=3..4 K=1..2
    ask: |
      {N} are drawn without replacement. {prob} that all are {color}? => C(A,N)/C(A+B,N)
      If {N} are taken at once, {prob} of getting exactly {K} {color}? => C(A,K)*C(B,N-K)/C(A+B,N)
      {N} are drawn without replacement. {prob} that at least one is {color}? => 1-C(B,N)/C(A+B,N)
    say: *urn_two
  draw-two-of-three:
    like: draw-two-without
    grade: positive
    let: A=2..9 B=2..9 D=2..9
    ask: |
      Two are drawn without replacement. {prob} that both are {color2}? => C(B,2)/C(A+B+D,2)
      Two are drawn with replacement. {prob} that both are {color3}? => (D/(A+B+D))^2
    say: *urn_three
  pick-from-total:
    weight: 2
    grade: positive
    let: T=12..200 A=2..T/2
    say: |
      A raffle sells {T} tickets and {name} holds {A}. {prob} that {he} wins the one prize? => A/T
      {A} of {T} bulbs are faulty. {prob} that a bulb chosen at random works? => (T-A)/T
      Of {T} {people}, {A} {trait}. {prob} that one chosen at random is among these? => A/T
      A wheel has {T} equal sections, and {A} of them win. {prob} of a winning spin? => A/T
  one-die:
    weight: 2
    grade: positive
    let: K=2..5
    ask: |
      {prob} of [rolling|getting] a {K}? => 1/6
      {prob} of a number greater than {K}? => (6-K)/6
      {prob} of a number less than {K}? => (K-1)/6
      {prob} of an [even|odd] number? => 3/6
      {prob} of not getting a {K}? => 1-1/6
    say: |
      A fair die is rolled.
      {name} rolls a six-sided die once.
      You throw an ordinary die.
      A number cube with faces 1 to 6 is tossed.
  two-dice:
    weight: 3
    grade: positive
    let: S=2..12 K=1..6
    ask: |
      {prob} that the sum is {S}? => (6-abs(S-7))/36
      {prob} of a total of {S}? => (6-abs(S-7))/36
      {prob} that both show a {K}? => (1/6)^2
      {prob} of [doubles|the same number on both]? => 6/36
      {prob} of at least one {K}? => 1-(5/6)^2
    say: |
      Two [fair|] dice are rolled.
      {name} throws a pair of dice.
      You roll two six-sided dice.
      A red die and a blue die are tossed together.
  coin-tosses:
    weight: 3
    grade: positive
    let: N=3..8 K=1..N-1
    ask: |
      {prob} of [getting|] {face} every time? => (1/2)^N
      {prob} of exactly {K} {face}? => C(N,K)/2^N
      {prob} of getting {face} at least once? => 1-(1/2)^N
    say: |
      A [fair|] coin is [tossed|flipped] {N} times.
      {name} flips a coin {N} times in a row.
      You make {N} tosses of a fair coin.
      A game consists of {N} coin flips.
  one-card:
    weight: 2
    grade: positive
    ask: |
      {prob} that it is a {suit}? => 13/52
      {prob} of getting a {rank}? => 4/52
      {prob} that the card is [red|black]? => 26/52
      {prob} of a face card? => 12/52
      {prob} that it is a {rank} or a {suit}? => (4+13-1)/52
      {prob} that it is a {rank} or a {rank2}? => (4+4)/52
    say: |
      A card is drawn from {deck}.
      {name} picks one card at random from {deck}.
      You turn over the top card of {deck}.
      One card is dealt from {deck}.
  several-cards:
    grade: positive
    let: N=2..4
    ask: |
      {prob} that they are all {suit}s? => C(13,N)/C(52,N)
      {prob} that every one is a {rank}? => C(4,N)/C(52,N)
      {prob} that all are red? => C(26,N)/C(52,N)
    say: |
      {N} cards are drawn from {deck} without replacement.
      {name} is dealt {N} cards from {deck}.
      You take {N} cards at once from {deck}.
      A hand of {N} cards comes from {deck}.
  numbered-tickets:
    grade: positive
    let: N=10..60 K=3..9
    ask: |
      {prob} that the number is a multiple of {K}? => floor(N/K)/N
      {prob} that the number is greater than {K}? => (N-K)/N
      {prob} of an even number? => floor(N/2)/N
    say: |
      A whole number from 1 to {N} is chosen at random.
      Cards numbered 1 to {N} are shuffled and one is drawn.
      A spinner has {N} equal parts numbered from 1 to {N}.
      {name} draws one of {N} tickets, which are numbered 1 through {N}.
  independent:
    weight: 2
    grade: positive
    let: A=0.1..0.9:0.1 B=0.1..0.9:0.05 F/={frac} N=2..4
    say: |
      Two independent events have probabilities {A} and {B}. {prob} that both happen? => A*B
      The probability of rain is {B}. {prob} that it does not rain? => 1-B
      {name} hits a target with probability {F} on each independent shot. {prob} of {N} hits in a row? => F^N
      A coin is tossed and a die is rolled. {prob} of {face} and a {N}? => (1/2)*(1/6)
      Two independent alarms work with probabilities {A} and {B}. {prob} that at least one works? => 1-(1-A)*(1-B)
  expected-count:
    let: F/={frac} q=3..40 N=q/F M=30..600:6
    say: |
      A spinner lands on {color} with probability {F}. How many times would you expect {color} in {N} spins? => F*N
      A die is rolled {M} times. How many sixes are expected? => M/6
      A {bag} holds {N} {balls}. The probability of drawing a {color} one is {F}. How many are {color}? => F*N
      How many {face} should you expect in {M} tosses of a fair coin? => M/2
