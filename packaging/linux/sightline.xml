<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nsys-report">
    <comment>Nsight Systems report</comment>
    <icon name="sightline"/>
    <glob pattern="*.nsys-rep"/>
    <glob pattern="*.qdrep"/>
  </mime-type>
  <mime-type type="application/x-nvprof">
    <comment>nvprof trace</comment>
    <icon name="sightline"/>
    <glob pattern="*.nvprof"/>
    <glob pattern="*.nvvp"/>
  </mime-type>
</mime-info>
