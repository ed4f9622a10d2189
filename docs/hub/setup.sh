#!/bin/sh
# Install the course and its hub in /srv/reservo. As root: docs/hub/setup.sh INSTRUCTOR [es|en]
set -eu
umask 022
instructor=${1:?name the account of the instructor}
lang=${2:-es}
here=$(cd "$(dirname "$0")" && pwd)
home=$(getent passwd "$instructor" | cut -d: -f6)
: "${home:?there is no account named $instructor}"
hub=/srv/reservo

"${PYTHON:-/usr/bin/python3}" -m venv $hub/env
pip="$hub/env/bin/pip install --disable-pip-version-check"
link=$($hub/env/bin/python -c 'import site; print(site.getsitepackages()[0])')/reservo-teaching.pth

# The whole package has the solutions, so it goes in a folder that only instructors can enter.
groupadd -f instructors
gpasswd -a "$instructor" instructors
rm -rf "$link" $hub/teaching
install -d -m 750 -g instructors $hub/teaching
$pip --no-deps --target $hub/teaching "$here/../.."

# The environment that all share gets its dependencies, its JupyterLab plugins and the kit.
PYTHONPATH=$hub/teaching $pip --no-warn-conflicts "reservo-course[hub]"
PYTHONPATH=$hub/teaching $hub/env/bin/python -P -m autograder kit --output $hub/teaching/kit
$pip --no-deps --force-reinstall $hub/teaching/kit/*.whl
cp -R $hub/teaching/share $hub/teaching/etc $hub/env/

# For whoever can read that folder, it comes before the kit.
cat > "$link" <<PTH
import os, sys; os.access("$hub/teaching", os.X_OK) and sys.path.insert(0, "$hub/teaching")
PTH
npm install --global --prefix $hub/env configurable-http-proxy

# The hub's own state is root's alone. Everyone may write to the exchange, as nbgrader requires.
install -d -m 700 $hub/state
install -d -m 1777 $hub/exchange
[ -e $hub/state/jupyterhub_config.py ] || cp "$here/jupyterhub_config.py" $hub/state/
grep -q allow_existing_users $hub/state/jupyterhub_config.py ||  # version 1.0 lacked it
  printf '\nc.Authenticator.allow_existing_users = False\n' >> $hub/state/jupyterhub_config.py
cp "$here/nbgrader_config.py" $hub/env/etc/jupyter/
echo "$instructor" > $hub/instructors

# What students see: a welcome page, JupyterLab in their language, and no instructor's menus.
$hub/env/bin/jupytext --quiet --from myst --output $hub/welcome.ipynb "$here/welcome.$lang.md"
install -D -m 644 "$here/student_page_config.json" $hub/student/labconfig/page_config.json
echo '{"ServerApp": {"jpserver_extensions": {"autograder._server": false}}}' > $hub/student/jupyter_server_config.json
mkdir -p $hub/env/share/jupyter/lab/settings
$hub/env/bin/python -I -m autograder._workspace "$lang" > $hub/env/share/jupyter/lab/settings/overrides.json

# The course, with its solutions and grades, lives in a folder that only the instructor can enter.
if [ ! -e "$home/course" ]; then
  cd "$home"
  runuser -u "$instructor" -- mkdir -m 700 course
  runuser -u "$instructor" -- $hub/env/bin/reservo init course --lang "$lang"
fi
echo "Start the hub: cd $hub/state && PATH=$hub/env/bin:\$PATH jupyterhub"
