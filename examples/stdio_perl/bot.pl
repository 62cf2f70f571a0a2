# A Hanamikoji bot with no gRPC: it reads each turn as a line of JSON, and prints an index.
use strict;
use warnings;
use JSON::PP qw(decode_json);
use List::Util qw(reduce sum0);

$| = 1;    # An answer that waits in a buffer is a timeout.

# A card is worth its geisha's charm, unless we lead there or can no longer catch up.
sub worth {
    my ($observation, $card) = @_;
    my ($ours, $theirs, $charm) = map { $observation->{$_}[$card] } qw(placed opponent_placed charm);
    return $ours > $theirs || 2 * $theirs > $charm ? 0 : $charm;
}

# Keeps the cards that are worth most, and parts with those that are worth least.
sub value {
    my ($observation, $action) = @_;
    my $total = sum0 map { worth($observation, $_) } @{ $action->{cards} };
    return $action->{kind} =~ /^KIND_(SECRET|TAKE)$/ ? $total : -$total;
}

while (my $line = <STDIN>) {
    my $turn   = decode_json($line);
    my @values = map { value($turn->{observation}, $_) } @{ $turn->{legal_actions} };
    my $best   = reduce { $values[$b] > $values[$a] ? $b : $a } 0 .. $#values;
    print "$best\n";
}
