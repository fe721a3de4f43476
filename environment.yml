name: lecturekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - formulaic>=1.2
  - ipython>=8.24
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter-server-mathjax>=0.2.6
  - jupyterlab>=4.6,<4.8
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - markupsafe>=2.1
  - matplotlib-base>=3.10.7
  - mistune>=3.1
  - msgspec>=0.19
  - nbclient>=0.10
  - nbconvert-core>=7.16.6
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.3
  - pillow>=11
  - pygments>=2.17
  - scipy>=1.15
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.14
  # For grading
  - filelock>=3.16
  - jupyter_server>=2.14
  - sqlalchemy>=2.0
  - threadpoolctl>=3.5
  # For the tests
  - hypothesis>=6.100
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11
  - pytest>=8.4
  - pytest-xdist>=3.6
  - statsmodels>=0.15
  - pip
  - pip:
      - playwright>=1.45
      - -e .
