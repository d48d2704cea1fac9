# Stories of one to four steps with the four operations.
lists:
  crowd at_place came went: >-
    passengers; on a train; got on; got off | people; at a fair; arrived; went home | birds; on a lake; landed; flew away | cars; in a parking lot; drove in; drove off |
    children; in a playground; came to play; left | fish; in a pond; were added; were caught | books; on a library shelf; were returned; were borrowed | visitors; in a museum; came in; went out | sheep; in a field; were brought in; were taken away
  maker makes made product: >-
    a factory; makes; made; toys | a bakery; bakes; baked; loaves | a printer; prints; printed; pages | a farm; collects; collected; eggs | a workshop; builds; built; chairs | a machine; fills; filled; bottles | a post office; sorts; sorted; letters | a nursery; plants; planted; seedlings
  holder holders held: >-
    shelf; shelves; books | box; boxes; crayons | tray; trays; eggs | bag; bags; oranges | vase; vases; flowers | page; pages; stickers | tank; tanks; fish | crate; crates; bottles | plate; plates; cookies | carton; cartons; cans | rack; racks; shoes | album; albums; photos
  sort_a sort_b whole in_place: >-
    boys; girls; students; in a school | cows; goats; animals; on a farm | adults; children; people; at a show | roses; tulips; flowers; in a garden | novels; comics; books; in a library | cars; trucks; vehicles; on a ferry | oaks; pines; trees; in a park | cats; dogs; pets; at a shelter | apples; pears; fruits; in a crate | men; women; workers; in a company
  does did units_done: >-
    reads; read; pages | runs; ran; laps | solves; solved; problems | folds; folded; paper cranes | writes; wrote; lines | picks; picked; berries | plants; planted; seeds | does; did; push-ups | delivers; delivered; newspapers | sells; sold; raffle tickets
  period periods: day; days | day; days | week; weeks | month; months
  gets: gets | finds | buys | wins | is given | collects
  loses: gives away | loses | sells | trades away | donates
story:
  join:
    weight: 3
    let: A=5..400 B=3..200
    eq: x=A+B
    say: |
      ^{name} has {A} {things}. {he} {gets} {B} more. How many {things} does {he} have [now|{all}]?
      There were {A} {crowd} {at_place}. Then {B} more {came}. How many {crowd} are there now?
      {name} collected {A} {things} and {his} {pal} gave {him} another {B}. [How many {things} does {he} have?|Find {his} new total.]
      A {box} already holds {A} {foods}. If {B} more are put in, how many will it hold?
      {name} scored {A} points in the first round and {B} in the second. What was {his} total score?
  two-parts:
    weight: 2
    let: A=12..900 B=12..900
    eq: x=A+B
    say: |
      There are {A} {sort_a} and {B} {sort_b} {in_place}. How many {whole} [are there {all}|is that]?
      ~^{name} has {A} {things}. {name2} has {B} {things}. How many {things} do they have [together|between them|{all}]?
      {maker} {made} {A} {product} on {day} and {B} on {next_day}. What is the total for the two days?
      A trail runs {A} meters to a bridge and another {B} meters to a lake. How long is the trail in meters?
  three-parts:
    weight: 2
    let: A=8..300 B=8..300 D=8..300
    eq: x=A+B+D
    say: |
      {name} {did} {A} {units_done} on {day}, {B} on {next_day} and {D} on {third_day}. How many {units_done} is that {all}?
      A {box} contains {A} {color} {things}, {B} {color2} ones and {D} {color3} ones. How many {things} does it contain?
      Three classes collected {A}, {B} and {D} cans. How many cans did they collect {all}?
      {name} has {A} {things}, {name2} has {B} and {name3} has {D}. What is the total number of {things}?
  take-away:
    weight: 3
    let: A=12..600 B=3..A-2
    eq: x=A-B
    say: |
      ^{name} has {A} {things}. {he} {loses} {B} [of them|]. How many {things} [does {he} have left|remain|does {he} still have]?
      There were {A} {crowd} {at_place}, and {B} of them {went}. How many [are left|remain]?
      A baker made {A} {baked} and sold {B}. How many were not sold?
      A book has {A} pages. {name} has read {B} of them. How many pages does {he} still have to read?
      {name} cuts {B} {len} off a {rope} that is {A} {len} long. How long is the rest?
  missing-part:
    weight: 2
    let: A=30..900 B=10..A-5
    eq: x=A-B
    say: |
      There are {A} {whole} {in_place}. {B} of them are {sort_a} and the rest are {sort_b}. How many {sort_b} are there?
      {name} and {name2} have {A} {things} together. ^{name} has {B}. How many does {name2} have?
      Of the {A} seats in a {venue}, {B} are taken. How many are empty?
      The sum of two numbers is {A}. One of them is {B}. What is the other?
  change-unknown-up:
    weight: 2
    let: A=5..300 B=A+3..A+200
    eq: A+x=B
    say: |
      {name} had {A} {things}. {his} {pal} gave {him} some more, and now {he} has {B}. How many did {he} get?
      There were {A} {crowd} {at_place}. After some more {came}, there were {B}. How many {came}?
      A plant was {A} cm tall last year. Now it is {B} cm tall. How many centimeters did it grow?
      {name} needs {B} points to win a prize. {he} has {A} points. How many more points does {he} need?
  change-unknown-down:
    weight: 2
    let: A=20..400 B=3..A-3
    eq: A-x=B
    say: |
      {name} had {A} {foods}. {he} gave some away and has {B} left. How many did {he} give away?
      There were {A} {crowd} {at_place}. Some {went}, leaving {B}. How many {went}?
      A tank held {A} {vol} of water in the morning and only {B} {vol} at night. How much was used?
      {name} went shopping with ${A} and came home with ${B}. How much did {he} spend?
  start-unknown-up:
    weight: 2
    let: A=4..150 B=A+3..A+200
    eq: x+A=B
    say: |
      {name} had some {things}. {he} got {A} more and now has {B}. How many did {he} have [at first|to begin with|before]?
      After {A} more {crowd} {came}, there were {B} {at_place}. How many were there before?
      {name} puts ${A} into {his} savings, which brings them to ${B}. How much was there before?
      A club gained {A} members this year and now has {B}. How many members did it have last year?
  start-unknown-down:
    weight: 2
    let: A=4..200 B=3..200
    eq: x-A=B
    say: |
      {name} gave {A} {things} to {his} {pal} and has {B} left. How many {things} did {he} [start with|have at first]?
      Some {crowd} were {at_place}. After {A} {went}, {B} remained. How many were there at the start?
      After spending ${A}, {name} has ${B}. How much money did {he} have before?
      A {shop} sold {A} {items} and still has {B} in stock. How many did it have originally?
  compare-difference:
    weight: 3
    let: A=15..700 B=4..A-2
    eq: x=A-B
    say: |
      ~^{name} has {A} {things}. ^{name2} has {B} {things}. How many [more {things} does {name} have than {name2}|fewer {things} does {name2} have than {name}]?
      There are {B} {sort_b} and {A} {sort_a} {in_place}. How many [more {sort_a} than {sort_b}|fewer {sort_b} than {sort_a}] are there?
      One tower is {A} {long} tall and another is {B} {long} tall. [What is the difference in height|How much taller is the first]?
      {name} scored {B} points and {name2} scored {A}. By how many points did {name2} win?
  compare-more:
    weight: 2
    let: A=8..300 B=3..90
    eq: x=A+B
    say: |
      ~^{name} has {A} {things}. {name2} has {B} more {things} than {name}. How many {things} does {name2} have?
      {name} {did} {A} {units_done} on {day}. On {next_day} {he} {did} {B} more than that. How many {units_done} was that on {next_day}?
      A {good} costs ${A}. A {good2} costs ${B} more. What is the price of the {good2}?
      A {color} {rope} is {A} {len} long, and a {color2} one is {B} {len} longer. How long is the {color2} one?
  compare-fewer:
    weight: 2
    let: A=20..300 B=3..A-5
    eq: x=A-B
    say: |
      ~^{name} has {A} {things}. {name2} has {B} [fewer|less] than {name}. How many {things} does {name2} have?
      There are {A} {sort_a} {in_place} and {B} fewer {sort_b}. How many {sort_b} are there?
      A {good2} is ${B} cheaper than a {good}, which costs ${A}. How much is the {good2}?
      {name} threw a ball {A} feet. {name2}'s throw was {B} feet shorter. How far did {name2} throw?
  compare-inverse-more:
    weight: 2
    let: A=20..300 B=3..A-5
    eq: x+B=A
    say: |
      ~{name} has {A} {things}. {name} has {B} more {things} than {name2}. How many {things} does {name2} have?
      {name} {did} {A} {units_done}, which is {B} more than {name2} did. How many is that for {name2}?
      A {good} costs ${A}. That is ${B} more than a {good2}. What does the {good2} cost?
      There are {B} more {sort_a} than {sort_b} {in_place}. There are {A} {sort_a}. How many {sort_b} are there?
  compare-inverse-fewer:
    weight: 2
    let: A=10..300 B=3..90
    eq: x-B=A
    say: |
      ~{name} has {A} {things}. {name} has {B} fewer {things} than {name2}. How many {things} does {name2} have?
      {name} saved ${A}, which is ${B} less than {his} {pal} saved. How much did {his} {pal} save?
      A {shop} sold {A} {items} today. That is {B} fewer than yesterday. How many did it sell yesterday?
      At {A} {len}, a {color} {rope} is {B} {len} shorter than a {color2} one. Find the length of the {color2} one.
  equal-groups:
    weight: 4
    let: A=3..40 B=3..48
    eq: x=A*B
    say: |
      There are {A} {holders}. ^Each {holder} has {B} {held}. How many {held} are there [{all}|]?
      {name} buys {A} {boxes} of {things} with {B} in each. How many {things} does {he} buy?
      A {venue} has {A} rows of {B} seats. How many seats does it have?
      {A} {kids} each bring {B} {foods}. How many {foods} do they bring {all}?
      One {box} holds {B} {foods}. How many {foods} are in {A} {boxes}? => B*A
  rate-times:
    weight: 3
    let: A=4..150 B=3..28
    eq: x=A*B
    say: |
      {name} {does} {A} {units_done} [a|every|each] {period}. How many {units_done} is that in {B} {periods}?
      {maker} {makes} {A} {product} per day. How many {product} is that over {B} days?
      {name} earns ${A} an hour. How much does {he} earn for {B} hours of work?
      A pump moves {A} {vol} a minute. It runs for {B} minutes. How many {vol} does it move?
  share:
    weight: 4
    let: B=2..15 q=3..45 A=B*q
    eq: x=A/B
    say: |
      {name} shares {A} {things} equally among {B} friends. How many {things} does each friend get?
      {A} {held} are divided evenly among {B} {holders}. How many {held} are there per {holder}?
      {B} {kids} split {A} {foods} equally. How many does each {kid} get?
      A {rope} {A} {len} long is cut into {B} equal pieces. How long is each piece?
      A prize of ${A} is shared equally by {B} winners. How much does each receive?
  group:
    weight: 3
    let: B=3..25 q=3..40 A=B*q
    eq: x=A/B
    say: |
      ^{name} has {A} {foods}. {he} puts {B} in each {box}. How many {boxes} does {he} fill?
      How many teams of {B} can be made from {A} {kids}?
      Each {holder} takes {B} {held}. How many {holders} are needed for {A} {held}?
      {name} reads {B} pages a day. How many days will {he} take to finish a book of {A} pages?
      Tickets cost ${B} each. How many can be bought with ${A}?
  times-as-many:
    weight: 2
    let: A=4..90
    eq: x=<times>*A
    say: |
      ~^{name} has {A} {things}. {name2} has <times> as many {things} as {name}. How many {things} does {name2} have?
      A puppy weighs {A} pounds. Its mother weighs <times> as much. How heavy is the mother?
      There are {A} {sort_a} {in_place} and <times> as many {sort_b}. How many {sort_b} are there?
      A {good} costs <times> as much as a {item}. The {item} costs ${A}. Find the cost of the {good}.
  times-inverse:
    weight: 2
    let: q=3..60 A=<times>*q
    eq: <times>*x=A
    say: |
      ~{name} has {A} {things}. {name} has <times> as many {things} as {name2}. How many {things} does {name2} have?
      A tree is {A} feet tall, which is <times> the height of a pole. How tall is the pole?
      There are <times> as many {sort_a} as {sort_b} {in_place}. There are {A} {sort_a}. How many {sort_b} are there?
      {name} earned ${A} this week. That is <times> what {he} earned last week. What did {he} earn last week?
  how-many-times:
    let: B=3..30 q=2..12 A=B*q
    eq: x=A/B
    say: |
      ~{name} has {A} {things}. {name2} has {B} {things}. How many times as many {things} does {name} have as {name2}?
      A {good} costs ${A} and a {item} costs ${B}. How many times as much does the {good} cost?
      A calf weighs {A} kg and a lamb weighs {B} kg. The calf is how many times as heavy as the lamb?
      How many times [larger|greater] is {A} than {B}?
  gain-then-lose:
    weight: 3
    let: A=15..300 B=4..90 D=3..A
    eq: x=A+B-D
    say: |
      ^{name} has {A} {things}. {he} {gets} {B} more and then {loses} {D}. How many {things} does {he} have now?
      There were {A} {crowd} {at_place}. Then {B} more {came} and {D} {went}. How many are there now?
      {name} had ${A}, earned ${B} and spent ${D}. How much does {he} have?
      A cook made {A} {baked} in the morning and {B} in the afternoon. Guests ate {D}. How many were left?
  lose-then-gain:
    weight: 2
    let: A=20..300 B=4..A-3 D=3..90
    eq: x=A-B+D
    say: |
      A bus carries {A} people. At a stop {B} get off and {D} get on. How many people are on the bus now?
      {name} started with {A} {things}, lost {B} and later found {D} new ones. How many {things} does {he} have?
      A {shop} had {A} {items}. It sold {B}, and then {D} more were delivered. How many does it have in stock?
      {name}'s account holds ${A}. {he} withdraws ${B} and deposits ${D}. What is the new balance?
  lose-twice:
    weight: 3
    let: B=4..150 D=4..150 A=B+D+3..B+D+200
    eq: x=A-B-D
    say: |
      ^{name} had {A} {things}. {he} gave {B} to {name2} and {D} to {name3}. How many {things} does {name} have left?
      A book has {A} pages. {name} read {B} on {day} and {D} on {next_day}. How many pages remain?
      Of {A} {things}, {B} are {color}, {D} are {color2} and the rest are {color3}. How many are {color3}?
      A trip is {A} {dist} long. A family drives {B} {dist} before lunch and {D} after lunch. How far is still to go?
  start-unknown-two:
    weight: 2
    let: B=4..60 D=4..60 R=D+3..150
    eq: x-B+D=R
    say: |
      {name} had some {things}. {he} gave away {B}, then got {D} more, and now has {R}. How many did {he} start with?
      At a station {B} people left a train and {D} boarded. There are now {R} on board. How many were on the train before?
      After spending ${B} and earning ${D}, {name} has ${R}. How much did {he} have at first?
      An elevator goes down {B} floors and then up {D} floors, ending on floor {R}. On which floor did it start?
  start-unknown-spent:
    let: B$=3..60 D$=2..40 R$=2..70
    eq: x-B-D=R
    say: |
      {name} spent {B} on a {item} and {D} on lunch. {he} has {R} left. How much did {he} start with?
      After paying {B} for a ticket and {D} for snacks, {name} still has {R}. How much money did {he} bring?
      {name} lent {B} to {name2} and {D} to {name3}, which left {R}. How much did {name} have originally?
      A gift card was used for purchases of {B} and {D}. Its balance is now {R}. What was it worth when new?
  more-then-total:
    weight: 3
    let: A=10..200 B=3..60
    eq: x=A+(A+B)
    say: |
      ~^{name} has {A} {things}. {name2} has {B} more {things} than {name}. How many {things} do they have {all}?
      {maker} {made} {A} {product} on {day} and {B} more than that on {next_day}. What was the total for both days?
      There are {A} {sort_a} {in_place}. There are {B} more {sort_b} than {sort_a}. How many {sort_a} and {sort_b} are there together?
      A {good} costs ${A}, and a {good2} costs ${B} more. How much do both cost?
  fewer-then-total:
    weight: 2
    let: A=20..200 B=3..A-5
    eq: x=A+(A-B)
    say: |
      ~{name} picked {A} {things}. {name2} picked {B} fewer than {name}. How many did the two pick {all}?
      {name} {did} {A} {units_done} last week and {B} fewer this week. What is {his} total for the two weeks?
      One {rope} is {A} {len} long. Another is {B} {len} shorter. What is their combined length?
      A show had {A} visitors on {day}. On {next_day} it had {B} fewer. How many visitors came on the two days?
  times-then-total:
    weight: 3
    let: A=4..90
    ask: |
      How many {things} do they have {all}? => A+<times>*A
      What is the total number of {things}? => A+<times>*A
      How many more {things} does {name2} have than {name}? => <times>*A-A
    say: |
      ~{name} has {A} {things}. {name2} has <times> as many {things} as {name}.
      {name2} owns <times> as many {things} as {name}, who owns {A}.
      There are {A} {sort_a} {in_place} and <times> as many {sort_b}. How many {whole} is that {all}? => A+<times>*A
      {name} ran {A} laps in May and <times> as many in June. How many laps did {he} run in the two months? => A+<times>*A
  times-and-off:
    weight: 2
    let: A=8..60
    eq: x=<times>*A<off>
    say: |
      ~^{name} has {A} {things}. {name2} has <off> <times> as many {things} as {name}. How many {things} does {name2} have?
      A {shop} sold {A} {items} on {day}. On {next_day} it sold <off> <times> that number. How many did it sell on {next_day}?
      There are {A} {sort_a} {in_place}. The number of {sort_b} is <off> <times> the number of {sort_a}. How many {sort_b} are there?
      What is <off> <times> {A}?
  chain-compare:
    weight: 2
    let: A=32..90
    eq: a=A<gap>;x=<times>*a
    say: |
      ~{name} has {A} {things}. {name2} has <off> {name}. {name3} has <times> as many as {name2}. How many {things} does {name3} have? => a=A<off>;x=<times>*a
      {name} scored {A} points. {name2}'s score was <gap> that, and {name3} scored <times> as much as {name2}. What did {name3} score?
      The first of three numbers is {A}. The second is <gap> the first, and the third is <times> the second. Find the third.
      A small tank holds {A} liters. The capacity of a medium tank is <gap> that. A large tank holds <times> as much as the medium one. How many liters does the large tank hold?
  chain-total:
    weight: 2
    let: A=6..50 B=2..10
    eq: a=<times>*A;b=a-B;x=A+a+b
    say: |
      {name} has {A} {things}. {name2} has <times> as many as {name}, and {name3} has {B} fewer than {name2}. How many do the three have {all}?
      {name} {did} {A} {units_done} on {day}, <times> as many on {next_day}, and {B} fewer on {third_day} than on {next_day}. Find the total for the three days.
      A {box} has {A} {color} {things} and <times> as many {color2} ones. There are {B} fewer {color3} than {color2} ones. How many {things} is that {all}?
      A zoo has {A} lions, <times> as many zebras as lions, and {B} fewer monkeys than zebras. How many of these animals does it have?
  groups-plus:
    weight: 3
    let: A=3..15 B=4..30 D=2..40
    eq: x=A*B+D
    say: |
      {name} has {A} {boxes} of {B} {things} and {D} loose ones. How many {things} does {he} have?
      {A} buses each carry {B} {kids}, and another {D} come by car. How many {kids} are there {all}?
      A hall has {A} tables with {B} chairs each. There are also {D} chairs along the wall. How many chairs are there?
      {name} saves ${B} a week for {A} weeks and is then given ${D}. How much does {he} have? => B*A+D
  groups-minus:
    weight: 3
    let: A=3..15 B=6..30 D=2..A*B-3
    eq: x=A*B-D
    say: |
      {name} bought {A} {boxes} of {foods}. ^Each {box} had {B} {foods}. {he} gave away {D}. How many {foods} are left?
      A baker fills {A} trays with {B} {baked} each and sells {D}. How many are unsold?
      A {venue} has {A} rows with {B} seats in each row. {D} seats are taken. How many are free?
      A gardener planted {A} rows of {B} seedlings, but {D} died. How many survived?
  minus-groups:
    weight: 2
    let: B=3..12 D=3..20 A=B*D+2..B*D+90
    eq: x=A-B*D
    say: |
      ^{name} has {A} {things}. {he} gives {B} friends {D} each. How many {things} does {he} keep?
      From a {rope} {A} {len} long, {name} cuts {B} pieces of {D} {len} each. What length is left?
      A book has {A} pages. For {B} days {name} reads {D} pages a day. How many pages are left?
      A barrel holds {A} liters. {B} cans of {D} liters are filled from it. How many liters remain?
  two-products:
    weight: 3
    let: A=2..15 B=4..30 D=2..15 E=4..30
    eq: x=A*B+D*E
    say: |
      {name} has {A} {boxes} with {B} {things} each and {D} {boxes2} with {E} each. How many {things} does {he} have {all}?
      A school orders {A} packs of {B} pencils and {D} packs of {E} pens. How many items is that?
      A truck carries {A} crates weighing {B} kg each and {D} sacks weighing {E} kg each. What is the weight of the load?
      For {A} days {name} {did} {B} {units_done} a day, and for the next {D} days {E} a day. Find the total.
  products-compared:
    let: A=4..15 B=6..30 D=2..12 E=4..24 A*B>D*E
    eq: x=A*B-D*E
    say: |
      {name} has {A} {boxes} of {B} {things}. {name2} has {D} {boxes} of {E}. How many more {things} does {name} have?
      One orchard has {A} rows of {B} trees and another has {D} rows of {E}. How many more trees are in the first?
      {name} works {A} hours at ${B} an hour, while {name2} works {D} hours at ${E} an hour. How much more does {name} earn?
      By how much does {A} times {B} exceed {D} times {E}?
  triple-product:
    weight: 2
    let: A=2..12 B=3..12 D=4..24
    eq: x=A*B*D
    say: |
      A {shop} gets {A} crates. Each crate has {B} packs, and each pack has {D} {items}. How many {items} does it get?
      A building has {A} floors with {B} apartments on each floor. Every apartment has {D} windows. How many windows are there?
      {A} classes each form {B} teams, and each team plants {D} trees. How many trees are planted?
      {name} trains for {A} weeks, swimming {B} times a week and {D} laps each time. How many laps is that?
  sum-times-count:
    weight: 2
    let: A=2..20 B=2..20 N=3..25
    eq: x=N*(A+B)
    say: |
      {name} makes {N} gift bags. Each has {A} {things} and {B} {things2}. How many items does {he} use {all}?
      Each of {N} classes has {A} boys and {B} girls. How many students are there?
      For {N} days, {name} walks {A} minutes in the morning and {B} minutes in the evening. How many minutes does {he} walk in total?
      {N} people each pay ${A} for a ticket and ${B} for a meal. What do they pay {all}?
  difference-times-count:
    like: sum-times-count
    let: A=12..60 B=2..A-3 N=3..20
    eq: x=(A-B)*N
    say: |
      {name} earns ${A} a week and spends ${B} of it. How much does {he} save in {N} weeks?
      A trader sells {goods} for ${A} each after buying them for ${B} each. What is the profit on {N} of them?
      One machine fills {A} jars a minute and another fills {B}. How many more jars does the first fill in {N} minutes?
      A quiz has {A} questions and {name} misses {B}. Each right answer is worth {N} points. What is {his} score?
  pool-and-share:
    weight: 3
    let: N=3..9 q=5..30 A=5..N*q-4 B=N*q-A
    eq: x=(A+B)/N
    say: |
      {name} picked {A} {things} and {name2} picked {B}. They put them equally into {N} {boxes}. How many are in each {box}?
      {A} boys and {B} girls form {N} equal teams. How many are on each team?
      {N} friends split the cost of a ${A} meal and a ${B} taxi ride equally. How much does each pay?
      A baker has {A} plain and {B} chocolate {baked} and packs them {N} to a box. How many boxes does that make?
  remove-and-share:
    weight: 3
    let: N=3..12 q=3..25 B=2..40 A=N*q+B
    eq: x=(A-B)/N
    say: |
      ^{name} has {A} {foods}. {he} keeps {B} and shares the rest equally among {N} friends. How many does each friend get?
      Of {A} {foods}, {B} are spoiled. The good ones are packed {N} to a {box}. How many {boxes} are filled?
      A book has {A} pages and {name} has read {B}. To finish in {N} days, how many pages must {he} read each day?
      {name} has ${A}. After buying a {good} for ${B}, how many ${N} {items} can {he} buy?
  regroup:
    weight: 2
    let: A=3..16 B=4..30 N=3..12 q=A*B/N
    eq: x=A*B/N
    say: |
      {name} opens {A} {boxes} of {B} {foods} and shares them equally among {N} people. How many does each person get?
      Chairs stand in {A} rows of {B}. They are rearranged into rows of {N}. How many rows are there now?
      A teacher has {A} packs with {B} pencils in each. Every student gets {N} pencils. How many students get pencils?
      {A} pizzas are each cut into {B} pieces, and {N} guests share them evenly. How many pieces is that per guest?
  share-then-use:
    let: N=2..8 q=8..30 A=N*q B=2..q-2
    eq: x=A/N-B
    say: |
      {A} {foods} are shared equally by {name} and {his} friends, {N} people in all. {name} eats {B} of {his} share. How many does {he} have left?
      {N} cousins split ${A} equally. One of them spends ${B}. How much does that cousin have left?
      A farmer packs {A} eggs equally in {N} baskets and then takes {B} out of one basket. How many remain in that basket?
      Divide {A} by {N}, then subtract {B}. What do you get?
  pack-and-sell:
    weight: 2
    let: N=3..12 q=4..30 A=N*q D$=2..15
    eq: x=A/N*D
    say: |
      A baker packs {A} {baked} in boxes of {N} and sells each box for {D}. How much money does the baker take in?
      {name} needs {A} {things}. They come in packs of {N} that cost {D} a pack. What will {he} pay?
      {name} has {A} flowers. {he} ties them in bunches of {N} and sells every bunch at {D}. How much does {he} make?
      A car goes {N} miles on a liter of fuel, and fuel costs {D} a liter. What does the fuel for {A} miles cost?
  remove-pack-sell:
    let: N=3..12 q=4..25 B=2..20 A=N*q+B D$=2..12
    eq: x=(A-B)/N*D
    say: |
      A farmer has {A} eggs, of which {B} are cracked. The rest are sold in cartons of {N} at {D} a carton. How much does the farmer get?
      {name} bakes {A} {baked} and keeps {B}. {he} sells the others in bags of {N} for {D} per bag. How much does {he} earn?
      After throwing out {B} of {his} {A} {foods}, {name} packs the rest {N} to a {box}. Each {box} sells for {D}. Find {his} takings.
      A club makes {A} badges and gives away {B}. It sells the remainder at {D} for every {N}. How much does it raise?
  groups-needed-more:
    let: A=3..12 B=4..15 T=A*B+3..A*B+60
    eq: x=T-A*B
    say: |
      {name} needs {T} {things} for a project. {he} has {A} packs of {B}. How many more does {he} need?
      A class wants to raise ${T}. So far {A} people have given ${B} each. How much is still missing?
      {T} guests are coming. There are {A} benches that seat {B} each. How many guests will have no seat?
      A {good} costs ${T}. {name} has saved ${B} a week for {A} weeks. How much more must {he} save? => T-B*A
  legs-count:
    with: beast legs bird = cows; 4; chickens | dogs; 4; ducks | horses; 4; geese | spiders; 8; birds | ants; 6; pigeons
    let: A=3..30 B=3..30
    say: |
      There are {A} {beast} and {B} {bird}. How many legs do they have {all}? => A*{legs}+B*2
      {name} counts {A} {beast} and {B} {bird}. How many legs is that? => A*{legs}+B*2
      A lot has {A} cars and {B} bicycles. How many wheels are there? => A*4+B*2
      How many wheels do {A} tricycles and {B} bicycles have? => A*3+B*2
  dozens:
    let: A=2..15 B=2..20
    say: |
      {name} buys {A} dozen {foods}. How many {foods} is that? => A*12
      A baker made {A} dozen {baked} and sold {B} {baked}. How many are left? => A*12-B
      Eggs cost ${B} a dozen. What do {A} dozen cost? => B*A
      {name} has {A} pairs of socks. How many socks is that? => A*2
  with-friends:
    weight: 2
    let: N=2..8 q=3..30 A=(N+1)*q
    eq: x=A/(N+1)
    say: |
      {name} and {his} {N} friends share {A} {foods} equally. How many does each person get?
      {name} and {N} classmates split a bill of ${A} evenly. How much does each pay?
      {name} divides {A} {things} equally between {him}self and {N} cousins. How many does each get?
      {A} {things} are dealt out evenly to a leader and {N} {kids}. How many does each of them receive?
  half-then:
    weight: 2
    let: A=12..160:2 B=2..A/2-1
    say: |
      {name} had {A} {things}. {he} gave half to {his} {pal} and then lost {B}. How many does {he} have left? => A/2-B
      Half of the {A} {crowd} {at_place} {went}. Then {B} more {came}. How many are there now? => A/2+B
      {name} has {A} {things}. {name2} has half as many. How many do they have together? => A+A/2
      {name} has {B} more than half as many {things} as {name2}, who has {A}. How many does {name} have? => A/2+B
  even-out:
    let: B=5..80 q=2..25 A=B+2*q
    eq: A-x=B+x
    say: |
      {name} has {A} {things} and {name2} has {B}. How many must {name} give {name2} so that they have the same number?
      One shelf has {A} books and another has {B}. How many books should be moved to make them equal?
      Two buses carry {A} and {B} {kids}. How many must change buses so that both carry equally many?
      {name} has ${A}, and {name2} has ${B}. How much should {name} hand over for them to have equal amounts?
  give-and-compare:
    let: A=30..120 B=10..60 D=2..A/3
    ask: |
      How many {things} does {name2} have now? => B+D
      How many {things} does {name} have now? => A-D
      How many {things} do they have together now? => A+B
    say: |
      {name} has {A} {things} and {name2} has {B}. {name} gives {D} to {name2}.
      {name2} had {B} {things}. Then {name}, who had {A}, handed {name2} {D} of them.
      {name} started a game with {A} {things} and {name2} with {B}. {name2} won {D} from {name}.
      Out of {his} {A} {things}, {name} passes {D} to {name2}, who already has {B}.
  pick-the-facts:
    weight: 3
    let: A=20..90 B=20..90 D=5..19 E=3..19
    ask: |
      How many {things} does {name} have now? => A-D
      How many {things2} does {name} have now? => B-E
      How many items did {name} give away {all}? => D+E
      How many items did {name} have at first? => A+B
      How many items does {name} have left {all}? => A+B-D-E
    say: |
      {name} had {A} {things} and {B} {things2}. {he} gave away {D} {things} and {E} {things2}.
      {name} gave {his} {pal} {D} of {his} {A} {things} and {E} of {his} {B} {things2}.
      From a collection of {A} {things} and {B} {things2}, {name} gave away {E} {things2} and {D} {things}.
      {name} owned {B} {things2} as well as {A} {things}. On {day} {he} gave {D} {things} to a friend, and on {next_day} {E} {things2}.
  pick-two-of-three:
    weight: 3
    let: A=50..150 B=20..49 D=5..90
    ask: |
      How many more {color} {things} than {color2} {things} are there? => A-B
      How many {things} are {color} or {color3}? => A+D
      How many {things} are not {color}? => B+D
      How many {color2} and {color3} {things} are there {all}? => B+D
    say: |
      A {box} holds {A} {color}, {B} {color2} and {D} {color3} {things}.
      {name} sorts {his} {things} and finds [{A} {color} ones & {B} {color2} ones & {D} {color3} ones].
      ~There are {A} {color} {things}. There are {B} {color2} {things}. There are {D} {color3} {things}.
      A {shop} has {things} in three colors: [{A} {color} & {B} {color2} & {D} {color3}].
  score-right-wrong:
    let: A=10..30 B=2..8 P=3..10 Q=1..2
    eq: x=A*P-B*Q
    say: |
      {name} got {A} questions right and {B} wrong. A right answer earns {P} points and a wrong one loses {Q}. What is {his} score?
      In a game each hit scores {P} points and each miss costs {Q}. Find the score for {A} hits and {B} misses.
      A team won {A} rounds at {P} points each and lost {B} rounds at a penalty of {Q} each. How many points does it have?
      A courier gets ${P} for each of {A} parcels delivered on time and is fined ${Q} for each of {B} late ones. What does the courier earn?
  basketball-points:
    like: two-products
    let: A=2..15 B=2..9 D=2..12
    say: |
      {name} made {A} two-point shots and {B} three-point shots. How many points did {he} score? => A*2+B*3
      A team gets 3 points for a win and 1 for a draw. It has {A} wins, {B} draws and {D} losses. How many points does it have? => 3*A+1*B
      {name} hits the 5-point ring {A} times and the 10-point ring {B} times. What is {his} score? => 5*A+10*B
      A gold star is worth {D} points and a silver star 2 points. How much are {A} gold and {B} silver stars worth? => A*D+B*2
  posts:
    let: B=2..12 q=5..30 A=B*q
    say: |
      Trees are planted every {B} meters along a road {A} meters long, with one at each end. How many trees are there? => A/B+1
      A straight fence {A} feet long has a post every {B} feet, including both ends. How many posts does it have? => A/B+1
      Lamps stand {B} meters apart around a circular pond whose edge is {A} meters long. How many lamps are there? => A/B
      How many cuts are needed to saw a {A} cm plank into pieces of {B} cm? => A/B-1
  place-in-line:
    let: A=3..25 B=3..25
    say: |
      {name} is {A}th from the front of a line and {B}th from the back. How many people are in the line? => A+B-1
      There are {A} people ahead of {name} in a queue and {B} behind {him}. How many are in the queue? => A+B+1
      A book is {A}th from the left and {B}th from the right on a shelf. How many books are on the shelf? => A+B-1
      In a race, {A} runners finished before {name} and {B} after. How many ran? => A+B+1
  pages-inclusive:
    let: A=5..120 B=A+5..A+90
    eq: x=B-A+1
    say: |
      {name} reads from the start of page {A} to the end of page {B}. How many pages does {he} read?
      How many whole numbers are there from {A} to {B} inclusive?
      Tickets numbered {A} through {B} were sold. How many tickets is that?
      The lockers in a hall are numbered from {A} to {B}. How many lockers are there?
  large-numbers:
    weight: 2
    let: A=12000..95000 B=1200..9900 D=300..4000
    say: |
      A town had {A} people. Then {B} moved in and {D} moved away. What is its population now? => A+B-D
      A {venue} sold {A} tickets last year and {B} more than that this year. How many did it sell this year? => A+B
      An odometer read {B} miles in January and {A} miles in December. How far was the car driven? => A-B
      A charity has a goal of ${A}. It has raised ${B} online and ${D} by mail. How much more is needed? => A-B-D
  years-between:
    let: A=1850..1990 B=A+8..A+33 N=12..80
    say: |
      A bridge was built in {A} and repaired in {B}. How many years later was that? => B-A
      A painter was born in {A}. In what year did she turn {N}? => A+N
      A school celebrated its {N}th anniversary in {B}. In which year was it founded? => B-N
      {name}'s relative was born in {A}. How old did he turn in {B}? => B-A
  temperature-change:
    weight: 2
    grade: integer
    let: A=-20..8 B=3..25 D=2..18
    say: |
      The temperature was {A}°C at dawn and rose {B} degrees by noon. What was it at noon? => A+B
      It is {A} degrees. The temperature [drops|falls] by {B} degrees. What is the new temperature? => A-B
      A thermometer showed {A}°F, went up {B} degrees and then down {D}. What does it show now? => A+B-D
      The temperature is {A}°C and falls {D} degrees each hour. What is it after {B} hours? => A-D*B
  signed-distance:
    grade: integer
    let: A=-40..-2 B=9..45 D=20..300 E=20..900
    say: |
      The day's high was {B}°C and the low was {A}°C. What is the difference between them? => B-A
      By how many degrees does the temperature rise from {A} to {B}? => B-A
      A diver is {D} feet below sea level and a gull is {E} feet above it. How far apart are they vertically? => D+E
      What is the distance between {A} and {B} on the number line? => B-A
  buy-several:
    weight: 3
    grade: decimal
    let: N=2..24 A$=2..25|0.5..12:0.05|1.09..9.99:0.01
    eq: x=N*A
    say: |
      {name} buys {N} {items} at {A} each. How much does {he} [pay|spend]?
      ^A {item} costs {A}. What is the cost of {N} {items}? => A*N
      Find the price of {N} {mass} of {crop} at {A} per {one_mass}.
      A club sells {N} tickets for {A} apiece. How much money does it collect?
  unit-price:
    weight: 2
    grade: decimal
    let: N=2..15 p$=2..20|0.4..9:0.05 A$=N*p
    eq: x=A/N
    say: |
      {N} {items} cost {A}. How much does one {item} cost?
      {name} paid {A} for {N} {mass} of {crop}. What is the price per {one_mass}?
      A pack of {N} {items} sells for {A}. Find the unit price.
      {name} earned {A} in {N} hours. What is {his} hourly rate?
  add-prices:
    weight: 2
    grade: decimal
    let: A$=1..30:0.05 B$=1..20:0.01 D$=0.5..9:0.25
    say: |
      {name} buys a {item} for {A} and a {item2} for {B}. How much does {he} spend? => A+B
      Lunch cost {A}, a drink {D} and dessert {B}. What was the bill? => A+D+B
      {name} had {A} and earned {B} more. How much does {he} have now? => A+B
      A {item} costs {A}, a {item2} costs {B} and a {item3} costs {D}. What do the {item} and the {item3} cost together? => A+D
  change-one:
    weight: 2
    grade: decimal
    let: T$=5|10|20|50|100 A$=1..T-0.5:0.05
    eq: x=T-A
    say: |
      {name} pays for a {A} {item} with a {T} bill. How much change does {he} get?
      A {item} costs {A}. {name} hands the cashier {T}. What is {his} change?
      {name} had {T} and spent {A}. How much is left?
      What is the change from {T} on a purchase of {A}?
  change-several:
    weight: 3
    grade: decimal
    let: T$=20|50|100 N=2..9 A$=1..T/N-0.25:0.25
    eq: x=T-N*A
    say: |
      {name} buys {N} {items} at {A} each and pays with a {T} bill. How much change should {he} get?
      ^{name} has {T}. {he} buys {N} {items}. ^Each {item} costs {A}. How much money does {he} have left?
      {crop} can be bought for {A} per {one_mass}. {name} takes {N} {mass} and gives the seller {T}. Find {his} change.
      How much is left of {T} after paying for {N} rides at {A} a ride?
  two-purchases:
    weight: 3
    grade: decimal
    let: N=2..9 M=2..9 A$=2..15|1..9:0.25 B$=2..15|0.5..6:0.05
    eq: x=N*A+M*B
    say: |
      {name} buys {N} {items} at {A} each and {M} {items2} at {B} each. How much does {he} spend {all}?
      Tickets cost {A} for adults and {B} for children. What is the cost for {N} adults and {M} children?
      ~^A {item} costs {A}. ^A {item2} costs {B}. How much do {N} {items} and {M} {items2} cost?
      Find the total cost of {N} {mass} of {crop} at {A} per {one_mass} and {M} {mass} of {crop2} at {B} per {one_mass}.
  two-purchases-change:
    weight: 2
    grade: decimal
    let: N=2..5 M=2..5 A$=1..8:0.5 B$=1..6:0.25 T$=50|100|40
    eq: x=T-N*A-M*B
    say: |
      {name} has {T}. {he} buys {N} {items} for {A} each and {M} {items2} for {B} each. How much is left?
      {items} are {A} each and {items2} are {B} each. {name} buys {N} {items} and {M} {items2} and pays with {T}. What is the change?
      Out of a budget of {T}, a teacher pays for {N} {items} at {A} and {M} {items2} at {B}. How much of the budget remains?
      What change is due from {T} for {N} coffees at {A} each and {M} muffins at {B} each?
  several-and-one:
    weight: 2
    grade: decimal
    let: N=2..9 A$=2..15|1..9:0.25 B$=3..40
    eq: x=N*A+B
    say: |
      {name} buys {N} {items} at {A} each and a {item2} for {B}. What is the total?
      A shop charges {A} per {item} plus {B} for delivery. How much is an order of {N} {items}?
      A taxi costs {B} plus {A} a mile. What is the fare for {N} miles? => B+A*N
      Renting a boat costs a fee of {B} and {A} for each hour. Find the cost of {N} hours. => B+A*N
  profit-plain:
    grade: decimal
    let: N=6..60 A$=2..15|1..9:0.25 B$=5..N*A-2
    eq: x=N*A-B
    say: |
      {name} sells {N} {items} at {A} each. {his} supplies cost {B}. What is {his} profit?
      A trader buys {N} {items} for {B} in total and sells them for {A} each. Find the profit.
      A class spent {B} on ingredients and sold {N} {baked} for {A} apiece. How much did it gain?
      {name} works {N} hours at {A} an hour and spends {B} of the pay. How much does {he} keep?
  bulk-saving:
    grade: decimal
    let: N=4..12 A$=1..9:0.25 B$=N*A*0.6..N*A-0.5:0.5
    eq: x=N*A-B
    say: |
      {items} cost {A} each, or {B} for a pack of {N}. How much do you save by buying the pack instead of {N} singles?
      A ride costs {A}. A pass for {N} rides costs {B}. How much cheaper is the pass than {N} separate rides?
      {name} needs {N} {items}. One shop sells them at {A} each and another sells all {N} for {B}. What is the difference in cost?
      How much more do {N} single tickets at {A} cost than a group ticket at {B}?
  installments:
    grade: decimal
    let: N=6|8|10|12|18|24 M$=15..90:5 D$=40..300:10 T$=D+N*M
    say: |
      A {good} costs {T}. {name} pays {D} down and the rest in {N} equal payments. How much is each payment? => D+N*x=T
      {name} buys a {good} with a deposit of {D} and {N} monthly payments of {M}. What does {he} pay {all}? => D+N*M
      After a down payment of {D} on a {T} {good}, {name} pays {M} a month. How many months does it take to pay it off? => D+M*x=T
      A {T} {good} is paid for with a deposit and {N} installments of {M}. How large is the deposit? => x+N*M=T
  overtime:
    let: H=35|40 E=2..12 T=H+E A$=10..30:2 B$=A+3..A+15
    say: |
      {name} earns {A} an hour for the first {H} hours and {B} an hour after that. What is {his} pay for {T} hours? => A*H+B*(T-H)
      A worker is paid {A} per hour for {H} hours plus {E} overtime hours at {B} per hour. Find the total pay. => A*H+E*B
      {name} makes {A} an hour and double that for each hour over {H}. How much does {he} make in a week of {T} hours? => A*H+2*A*(T-H)
      A hall costs {A} per guest for the first {H} guests and {B} for each extra guest. What is the cost for {T} guests? => A*H+B*(T-H)
  first-then-extra:
    grade: decimal
    let: A$=3..9 B$=0.5..2.5:0.25 N=3..12
    eq: x=A+B*(N-1)
    say: |
      Parking costs {A} for the first hour and {B} for each additional hour. What does it cost to park for {N} hours?
      A taxi charges {A} for the first mile and {B} for every further mile. Find the fare for {N} miles.
      Mailing a parcel costs {A} for the first pound plus {B} per extra pound. How much is a parcel of {N} pounds?
      The first print of a photo is {A} and each one after it is {B}. How much are {N} prints?
  decimal-measures:
    weight: 3
    grade: decimal
    let: A.=8..40:0.1|8..20:0.05 B.=1..7.9:0.1|1..7:0.05 N=3..9
    say: |
      {name} ran {A} km on {day} and {B} km on {next_day}. How far did {he} run {all}? => A+B
      A {rope} is {A} meters long. {name} cuts off {B} meters. How much is left? => A-B
      One parcel weighs {A} kg and another {B} kg. How much heavier is the first? => A-B
      A bottle holds {B} liters. How many liters do {N} bottles hold? => B*N
      A sack had {A} kg of rice. {B} kg were used and {N} kg added. How much is in it now? => A-B+N
  decimal-divide:
    weight: 2
    grade: decimal
    let: B.=0.2..4.5:0.1|0.25..2.75:0.25 N=3..24 A.=B*N
    say: |
      {A} liters of {drink} are poured equally into {N} jugs. How much is in each? => A/N
      How many pieces of {B} meters can be cut from {A} meters of {rope}? => A/B
      {N} identical bricks weigh {A} kg. What does one weigh? => A/N
      A track is {B} km long. How many laps make {A} km? => A/B
  container-weight:
    let: N=4..24 w=2..15 B=2..20 A=N*w+B
    eq: N*x+B=A
    say: |
      A crate with {N} identical melons weighs {A} pounds. The empty crate weighs {B} pounds. What does one melon weigh?
      An empty box weighs {B} grams. With {N} marbles in it, it weighs {A} grams. How heavy is each marble?
      A cart of {B} kg is loaded with {N} equal sacks and then weighs {A} kg. Find the weight of a sack.
      {N} books of the same thickness and a folder {B} mm thick make a pile {A} mm high. How thick is each book?
  four-steps-stock:
    weight: 2
    let: A=20..90 N=3..8 B=6..24 D=10..40 M=2..6 q=(A+N*B-D)/M
    eq: x=(A+N*B-D)/M
    say: |
      {name} has {A} {things} and buys {N} packs of {B}. {he} gives away {D} and puts the rest equally into {M} {boxes}. How many go in each {box}?
      A library has {A} new books and receives {N} boxes of {B} more. After {D} are lent out, the rest are spread evenly over {M} shelves. How many are on each shelf?
      A club has ${A} and collects ${B} from each of {N} members. It spends ${D} and splits what is left among {M} teams. How much does each team get?
      A cafe has {A} {baked} and bakes {N} trays of {B}. It sells {D} and packs the others {M} to a bag. How many bags does it fill?
  daily-need-lasts:
    let: N=2..8 B=2..6 d=3..20 A=N*B*d
    eq: x=A/(N*B)
    say: |
      {name} has {N} rabbits, and each eats {B} carrots a day. How many days will {A} carrots last?
      {N} hikers each drink {B} liters a day. They carry {A} liters. For how many days is that enough?
      {A} {things} are packed {B} to a bag, with {N} bags to a box. How many boxes are filled?
      {N} workers each lay {B} rows of tiles an hour. How many hours do they need for {A} rows?
  weekly-routine:
    weight: 2
    let: A=2..45 B=2..60 N=2..9
    say: |
      {name} {does} {A} {units_done} every day. How many is that in {N} weeks? => A*N*7
      {name} practices {A} minutes each weekday and {B} minutes on each day of the weekend. How many minutes is that a week? => A*5+B*2
      {name} saves ${A} a month. How much does {he} save in {N} years? => A*N*12
      {name} cycles {A} km to work and the same distance back, {N} times a month. How far is that in a month? => A*2*N
remainder:
  left-over:
    weight: 3
    let: B=3..12 q=3..30 r=1..B-1 A=B*q+r
    eq: x=mod(A,B)
    say: |
      {name} shares {A} {things} equally among {B} friends, giving each as many as possible. How many are left over?
      {A} {foods} are packed in {boxes} of {B}. How many {foods} are left after all the full {boxes} are made?
      {A} {kids} form teams of {B}. How many are left without a full team?
      A {rope} of {A} {len} is cut into as many pieces of {B} {len} as possible. How long is the leftover piece?
  full-groups:
    weight: 2
    let: B=3..15 q=3..30 r=1..B-1 A=B*q+r
    eq: x=floor(A/B)
    say: |
      {name} has {A} {foods} and puts {B} in each {box}. How many {boxes} can {he} fill completely?
      {items} cost ${B} each. What is the greatest number that {name} can buy with ${A}?
      A bracelet takes {B} beads. How many whole bracelets can be made from {A} beads?
      How many complete teams of {B} can be formed from {A} {kids}?
  groups-rounded-up:
    weight: 3
    let: B=4..48 q=2..14 r=1..B-1 A=B*q+r
    eq: x=ceil(A/B)
    say: |
      {A} {kids} are going on a trip. Each bus holds {B}. How many buses are needed?
      A {holder} holds at most {B} {held}. What is the least number of {holders} needed for {A} {held}?
      {things} are sold only in packs of {B}. {name} needs {A}. How many packs must {he} buy?
      A ferry takes up to {B} cars. How many trips does it need to carry {A} cars across?
  quotient-and-remainder:
    weight: 2
    let: B=3..15 q=4..60 r=1..B-1 A=B*q+r
    eq: x=floor(A/B);y=mod(A,B)
    say: |
      Find the quotient and the remainder when {A} is divided by {B}.
      {name} packs {A} {foods} in {boxes} of {B}. How many full {boxes} are there, and how many {foods} are left over?
      {B} {kids} share {A} {things} equally. How many does each get and how many remain?
      What is {A} ÷ {B} as a quotient and a remainder?
  plain-remainder:
    weight: 2
    let: B=3..19 q=4..200 r=1..B-1 A=B*q+r
    eq: x=mod(A,B)
    say: |
      What is the remainder when {A} is divided by {B}?
      [Find the|] remainder of {A} [÷|/|divided by] {B}
      [What is|] {A} mod {B}?
      Divide {A} by {B}. What is left over?
  dividend:
    let: B=4..25 Q=3..40 R=1..B-1
    eq: x=B*Q+R
    say: |
      When a number is divided by {B}, the quotient is {Q} and the remainder is {R}. <which>
      Find the dividend if the divisor is {B}, the quotient is {Q} and the remainder is {R}.
      {name} gave {B} friends {Q} {things} each and had {R} left. How many did {he} start with?
      What number divided by {B} gives {Q} remainder {R}?
  divisor:
    like: dividend
    let: b=4..25 Q=3..30 R=1..b-1 A=b*Q+R
    eq: x*Q+R=A
    say: |
      When {A} is divided by a number, the quotient is {Q} and the remainder is {R}. <which>
      Find the divisor if the dividend is {A}, the quotient {Q} and the remainder {R}.
      A teacher hands out {A} {things}. Each {kid} gets {Q}, and {R} are left. How many {kids} are there?
      {A} divided by what number gives {Q} with a remainder of {R}?
  to-fill-last:
    let: B=5..12 q=3..20 r=1..B-1 A=B*q+r
    eq: x=B-mod(A,B)
    say: |
      {A} {foods} are packed {B} to a {box}. How many more are needed to fill the last {box}?
      What is the least number that must be added to {A} to make it divisible by {B}?
      {A} guests sit at tables of {B}, filling one table after another. How many seats are empty at the last table?
      {name} has {A} {things}. What is the fewest more {he} needs to make equal piles of {B} with none left?
  total-rounded-up:
    let: A=20..150 D=3..20 B=8..45
    eq: x=ceil((A+D)/B)
    say: |
      {A} students and {D} teachers go to a museum. A bus seats {B} people. How many buses do they need?
      A party has {A} adults and {D} children. Each table seats {B}. What is the fewest tables that will seat everyone?
      {name} has {A} old photos and {D} new ones. An album page holds {B}. How many pages does {he} need for all of them?
      Boxes hold {B} books each. How many boxes are needed to pack {A} novels and {D} atlases?
  product-rounded-up:
    let: A=7..35 D=2..4 B=6|8|10|12
    eq: x=ceil(A*D/B)
    say: |
      {A} guests will each eat {D} slices of pizza. A pizza has {B} slices. How many whole pizzas must be ordered?
      Each of {A} {kids} needs {D} pencils. Pencils come in boxes of {B}. How many boxes have to be bought?
      {name} wants to give {A} friends {D} {foods} each. They are sold in packs of {B}. What is the least number of packs {he} can buy?
      A model needs {D} batteries, and a class builds {A} models. How many packs of {B} batteries are needed?
