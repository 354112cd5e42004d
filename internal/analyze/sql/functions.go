package sql

import "strings"

const (
	// beforeParenthesis are the keywords and types that a parenthesis may follow.
	beforeParenthesis = "select from join where and or not in as over filter values any all some using by group having when then else case between like " +
		"ilike union except intersect distinct lateral limit offset top partition rollup cube sets qualify pivot unpivot with within zone interval is " +
		"row match against apply system bernoulli numeric decimal varchar nvarchar char varying number"
	pureFunctions = "count countif sum sumif avg min max median mode stddev variance corr every uniq uniqexact quantile argmax argmin listagg rank ntile lag lead " +
		"coalesce nullif ifnull isnull nvl if iff iif greatest least cast convert extract typeof abs round floor ceil ceiling trunc mod power pow sqrt ln " +
		"log log10 exp sign random rand lower upper initcap length len left right trim ltrim rtrim btrim lpad rpad substr substring replace translate " +
		"reverse repeat concat format printf position strpos instr locate charindex contains split hex encode decode md5 sha1 sha2 sha256 ascii chr " +
		"now age date time timestamp datetime year month week day hour minute dateadd datediff datepart timestampdiff getdate curdate today strftime " +
		"julianday unixepoch timezone unnest flatten explode cardinality struct version database user similarity total " +
		"row_number dense_rank percent_rank cume_dist group_concat concat_ws split_part pg_typeof pg_backend_pid pg_blocking_pids gen_random_uuid " +
		"generate_series width_bucket pg_postmaster_start_time pg_wal_lsn_diff"
	// pureFamilies start the names of functions, and pureEndings end them.
	pureFamilies = "json array regexp st_ date_ time_ timestamp_ to_ from_ try_ safe_ is_ has_ current_ approx_ percentile_ stddev_ var_ bool_ bit_ " +
		"string_ str_ row_to_ count_ parse_ format_ quote_ make_date make_interval unix_ inet_ ts_ pragma_ object_ tostartof todate tostring " +
		"pg_get_ pg_stat_get_ pg_is_ pg_last_ pg_current_ pg_size_"
	pureEndings = "_size _length _agg _value _description _tsquery"
)

// onlyComputes reports whether a name before a parenthesis is a keyword, or a well-known function that changes nothing.
func onlyComputes(name string) bool {
	for family := range strings.FieldsSeq(pureFamilies) {
		if strings.HasPrefix(name, family) {
			return true
		}
	}
	for ending := range strings.FieldsSeq(pureEndings) {
		if strings.HasSuffix(name, ending) && !strings.HasPrefix(name, "set_") {
			return true
		}
	}
	return token{word, name}.is(beforeParenthesis + " " + pureFunctions)
}
