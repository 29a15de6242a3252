#!/usr/bin/env bash
# Runs a job from this checkout:  ./spark-submit.sh [spark-submit options] JOB ARGS...
#
#   NER_FEATURES_VENV        an environment that has the package, in place of the .venv that this script makes
#   NER_FEATURES_SPARK_LOG   warn or info, to see Spark's own log
#   PYSPARK_PYTHON           on a cluster, the workers' Python (default: python3.N, with the driver's N)
set -euo pipefail

here=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")" && pwd)
venv=${NER_FEATURES_VENV:-$here/.venv}

fail() {
    echo "error: $1" >&2
    exit 2
}

require_java() {
    local version
    version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1) || version=
    [[ $version =~ version\ \"([0-9]+) ]] && ((BASH_REMATCH[1] >= 17)) && return
    fail "Spark needs Java 17 or later, and none was found${JAVA_HOME:+ in JAVA_HOME ($JAVA_HOME)}. Install it (for example \`apt install default-jre-headless\`), or set JAVA_HOME."
}

require_environment() {
    if [[ -n ${NER_FEATURES_VENV:-} ]]; then
        [[ -x $venv/bin/ner-features ]] || fail "NER_FEATURES_VENV: $venv is not an environment with ner-features in it."
        return
    fi
    local wanted python
    wanted="$here $(cksum <"$here/pyproject.toml")"
    [[ $(cat "$venv/installed" 2>/dev/null) == "$wanted" ]] && return
    for python in python3 python3.13 python3.12 python3.11 ""; do
        [[ -n $python ]] || fail "Python 3.11 or later is needed, and none was found."
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    echo "Installing ner-features into $venv. This is done once, and takes a few minutes." >&2
    [[ -x $venv/bin/pip ]] || "$python" -m venv "$venv" >&2
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$here" >&2
    echo "$wanted" >"$venv/installed"
}

# A property as spark-submit will find it in its files: the last line for it, in the last file that has one.
property() {
    cat /dev/null ${property_files[@]+"${property_files[@]}"} 2>/dev/null | tr -d '\r' |
        sed -n -E "s/^[[:space:]]*$1[[:space:]=:]+(.*[^[:space:]])[[:space:]]*$/\1/p" | tail -n 1 | tr -d '\\' || true
}

options=() master= archives= own_properties= load_defaults=
while [[ ${1:-} == -* && $1 != -h && $1 != --help && $1 != --version ]]; do
    case $1 in
        --load-spark-defaults) load_defaults=1; options+=("$1"); shift; continue ;;
        -v | --verbose | --supervise) options+=("$1"); shift; continue ;;
        --*=*) name=${1%%=*} value=${1#*=}; shift ;;
        *) (($# > 1)) || fail "$1 needs a value."; name=$1 value=$2; shift 2 ;;
    esac
    case $name=$value in
        --master=*) master=$value ;;
        --conf=spark.master=* | -c=spark.master=*) master=${value#*=} ;;
        --archives=*) archives=$value ;;
        --conf=spark.archives=* | -c=spark.archives=*) archives=${value#*=} ;;
        --properties-file=*) own_properties=$value; options+=("$name" "$value") ;;
        --deploy-mode=cluster) fail "The driver runs from this checkout, so only --deploy-mode client is possible." ;;
        *) options+=("$name" "$value") ;;
    esac
done
[[ -z $master ]] || options+=(--master "$master")

# Commands that need no Spark, and help, go straight to the installed command.
job=$here/jobs/${1:-}.py
if [[ ! -f $job || " $* " == *" --help "* || " $* " == *" -h "* ]]; then
    require_environment
    exec "$venv/bin/ner-features" "$@"
fi
shift

require_java
require_environment
python=$(cd "$venv" && pwd)/bin/python
export PYSPARK_DRIVER_PYTHON=$python
if [[ -z ${SPARK_HOME:-} ]]; then
    SPARK_HOME=$("$python" -c 'import importlib.util as u; print(u.find_spec("pyspark").submodule_search_locations[0])')
    export SPARK_HOME
fi

# Without --master, the cluster's own settings choose it. We need to know it only to ship the environment.
conf_dir=${SPARK_CONF_DIR:-$SPARK_HOME/conf} property_files=()
[[ -n $own_properties && -z $load_defaults ]] || property_files+=("$conf_dir/spark-defaults.conf")
[[ -z $own_properties ]] || property_files+=("$own_properties")
master=${master:-$(property 'spark\.master')}
master=${master:-$(set +eu; . "$conf_dir/spark-env.sh" >/dev/null 2>&1; echo "${MASTER:-local}")}
archives=${archives:-$(property 'spark\.archives')}

# Without a UTF-8 locale, as under cron, Java turns the Greek letters of a path into question marks.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

jvm="-Dlog4j2.configurationFile=\"$here/ner_features/spark/log4j2.properties\""
if [[ $master == local* ]]; then
    export PYSPARK_PYTHON=$python
    jvm+=" $("$python" -m ner_features.spark.jvm "$(basename "$job" .py)")"
else
    export PYSPARK_PYTHON=${PYSPARK_PYTHON:-$("$python" -c 'import sys; print("python%d.%d" % sys.version_info[:2])')}
    environment=$("$python" -m ner_features.spark.environment "${NER_FEATURES_ARCHIVES:-$here/build}")
    archives+="${archives:+,}$environment#environment"
    options=(--conf spark.executorEnv.PYTHONPATH=environment ${options[@]+"${options[@]}"})
fi
export SPARK_SUBMIT_OPTS="$jvm ${SPARK_SUBMIT_OPTS:-}"
export SPARK_LAUNCHER_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${SPARK_LAUNCHER_OPTS:-}"
if [[ -t 1 ]]; then
    export TTY_COMPATIBLE=1 # spark-submit hides the terminal from the job, which would then draw no bar
fi

exec "$SPARK_HOME/bin/spark-submit" ${archives:+--archives "$archives"} ${options[@]+"${options[@]}"} \
    "$job" "$@" 2> >(trap '' INT TERM; grep --line-buffered -v '^WARNING: Using incubator modules' >&2)
